import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from authoring.samples import sample_tasks


async def follow(address, steps, mode, version):
    async with (
        httpx2.AsyncClient(trust_env=False, timeout=60) as http,
        Client(streamable_http_client(address, http_client=http), mode=mode) as client,
    ):
        assert client.protocol_version == version
        return [(await client.call_tool(step.name, step.arguments)).is_error for step in steps]


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_tries_a_task_while_its_author_watches(page, site, assert_accessible, mode, version):
    spec = sample_tasks()[0]
    page.get_by_role("link", name=spec.title).first.click()
    page.goto(f"{page.url.rsplit('/', 2)[0]}/export/")
    page.get_by_role("link", name="Try your own agent").click()
    page.get_by_role("button", name="Get an address").click()
    address = page.get_by_label("Add this address").input_value()
    assert spec.request in page.get_by_label("Give it this prompt").input_value()

    with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop.
        assert not any(pool.submit(asyncio.run, follow(address, spec.gold, mode, version)).result())
    expect(page.locator("#agent-calls .step")).to_have_count(len(spec.gold))
    assert_accessible(page)

    page.get_by_label("The agent's reply").fill(spec.reply or "")
    page.get_by_role("button", name="Grade the run").click()
    expect(page.get_by_role("heading", name="The run passes")).to_be_in_viewport()
    assert address.partition("token=")[2] not in site.log()
