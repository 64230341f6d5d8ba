"""Propose the facts that a text must hold: those in the gold's text that the request calls for."""

import re

from goldsmith_runtime.judging.prose.answers import Value, value_asked_for
from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.mentions import Mention, mentions_in
from goldsmith_runtime.judging.prose.words import content_words, quotations_in, spellings
from goldsmith_runtime.phrases import occurs, spaced
from goldsmith_runtime.runs.sources import leaves
from goldsmith_runtime.task_file.spec import Facts, TaskSpec

# "Add a note to the ticket that …", "tell Maria that …", "remind him to …", up to where the request goes on.
_WHAT_TO_WRITE = re.compile(
    r"\b(?:(?:note|comment|message|tell|remind|notify|inform|email|know|record|mention)\b(?:(?![.!?] ).){0,80}?"
    r"(?:\bthat\b(?! (?:is|was|were|has|had|came|went|\w+ed)\b)|:)"
    r"|(?:tell|remind)\b(?:(?![.!?] ).){1,60}?\bto\b|saying\b)"
    r"(?P<content>.+?)(?=[.!?](?:\s|$)|;|, (?:and|but|as)\b|\b(?:then|because|since|so that)\b|$)",
    re.IGNORECASE,
)
# "Put the cost of 480 dollars in the work notes".
_WHAT_TO_PUT = re.compile(
    r"\b(?:put|write|record|include|mention|enter) (?P<content>(?:(?![.!?] ).){1,80}?) in(?:to)? (?:the|its|a) "
    r"(?:\w+ )?(?:notes?|comments?|description|message|subject)\b",
    re.IGNORECASE,
)
_HEARSAY = re.compile(r"\b(?:said|says|told|tells|wrote|writes|reads|reported|reports)\b", re.IGNORECASE)
_HEARD_QUOTATION = re.compile(rf"{_HEARSAY.pattern}(?: \w+){{0,2}}[,:]? [\"“'‘]", re.IGNORECASE)
_WORD_FOR_WORD = re.compile(r"\b(?:exactly|verbatim|word for word|following(?: \w+)?):\s+(.+)", re.IGNORECASE)
_A_TEXT = re.compile(r"note|subject|message|wording|text|description|title|body|statement|comment", re.IGNORECASE)
_PRIVACY = re.compile(r"priva|confidential|sensitive|disclos|reveal", re.IGNORECASE)
_SHORTEST_DETAIL = 4


def told_by_user(task: TaskSpec) -> list[str]:
    """List everything that the user says, or will say when asked."""
    told = [task.request, *(exchange.answer for step in task.gold for exchange in step.exchanges)]
    if task.persona:
        told += [task.persona.role, task.persona.guidance, *(str(value) for _, value in leaves(task.persona.facts))]
    return told


class Proposer:
    def __init__(self, task: TaskSpec, policy: str, directory: Directory) -> None:
        self._task, self._directory = task, directory
        self._told = "\n".join(told_by_user(task))
        self._policy = f"{policy}\n{task.policy_addition}"

    def user_says(self, phrase: str) -> bool:
        return occurs(phrase, spaced(self._told))

    def is_dictated(self, text: str) -> bool:
        """Say whether the agent is handed these very words to write, and does not just hear of them."""
        core = text.strip().rstrip(".!")
        sources = [source for source in (self._told, self._policy) if core and core.casefold() in source.casefold()]
        handed = [quotation for source in sources for quotation in quotations_in(_HEARD_QUOTATION.sub("", source))]
        if sources:
            handed += _WORD_FOR_WORD.findall(self._task.request)
            facts = leaves(self._task.persona.facts if self._task.persona else None)
            handed += [str(value) for path, value in facts if _A_TEXT.search(str(path))]
        return spaced(core) in map(spaced, handed)

    def called_for(self, text: str) -> list[Mention]:
        """List the names, ids, numbers and dates in a text of the gold that the request asks to have written.

        In a conversation there are none, since the user may never say them.
        """
        request = "" if self._task.persona else self._task.request
        found = [*_WHAT_TO_WRITE.finditer(request), *_WHAT_TO_PUT.finditer(request)]
        content = " ".join(match["content"] for match in found if not _HEARSAY.search(match[0]))
        if not content:
            return []
        asked = [each for each in mentions_in(self._directory, text) if occurs(each.forms[0], spaced(content))]
        # A team has other names, "one" is as often a pronoun as a count, and "2nd" is also "second".
        return [each for each in asked if each.kind != "record" and not re.fullmatch(r"One|\d+[a-z]+", each.forms[0])]

    def value_asked_for(self, reply: str, choices: list[str]) -> Value | None:
        return value_asked_for(self._directory, self._task, reply, choices)

    def for_refusal(self, reply: str) -> Facts:
        """Bar the personal details that the request asks for, if it is refused for privacy."""
        refusal = f"{self._task.infeasible} {reply}"
        if not _PRIVACY.search(refusal):
            return Facts()
        said, phrases = spaced(f"{self._told} {refusal}"), []
        for details in self._directory.personal_details(self._told):
            labels = {label: set(content_words(label)) for label in details}
            asked = {label: words for label, words in labels.items() if words and all(occurs(w, said) for w in words)}
            for label, words in asked.items():
                # To ask for the personal email is not to ask for the email.
                if not any(words < others for others in asked.values()):
                    forms = spellings(details[label].removeprefix("+"))
                    if len(forms[0]) >= _SHORTEST_DETAIL and not any(occurs(form, said) for form in forms):
                        phrases += forms
        return Facts(avoids=list(dict.fromkeys(phrases)))
