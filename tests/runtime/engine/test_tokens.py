import pytest

from goldsmith_runtime.engine.sql.tokens import statements, tokeniser, tokens, unquoted, without_comments


@pytest.mark.parametrize("piece", ["'a; -- it''s'", '"it\'s; ""/*"""', "`it's; --`", "[it's; --]", "'é\n日本'"])
def test_what_is_quoted_is_one_token(piece):
    sql = f"SELECT {piece}; SELECT 2"
    assert [token[0] for token in tokens(sql)] == ["SELECT", piece, ";", "SELECT", "2"]
    assert [statement for _, statement in statements(sql)] == [f"SELECT {piece};", "SELECT 2"]
    assert without_comments(sql) == sql


def test_a_doubled_quote_stands_for_one():
    assert [unquoted(token[0]) for token in tokens("""'it''s "x"' "a""b" ''""")] == ['it\'s "x"', 'a"b', ""]


def test_a_comment_may_hold_quotes_and_need_not_be_closed():
    sql = "-- it's;\nSELECT /* ' */ 1 /* 'a'; 2"
    assert [token[0] for token in tokens(sql)] == ["SELECT", "1"]
    assert list(statements(sql)) == [(9, sql[9:])]


@pytest.mark.parametrize("quote", "'\"`[")
def test_a_quote_that_is_never_closed_ends_no_statement_but_the_rest_can_be_read(quote):
    sql = f"SELECT {quote}a; b"
    assert list(statements(sql)) == [(0, sql)]
    assert [token[0] for token in tokens(sql)] == ["SELECT", quote, "a", ";", "b"]


def test_a_pattern_is_found_only_outside_quotes_and_comments():
    found = tokeniser(r":\w+").finditer("':a' = :b /* :c */ AND [:d] = :e -- :f")
    assert [token[0] for token in found if token["bare"]] == [":b", ":e"]


@pytest.mark.parametrize("opening", ["[", "/* ", "''"])
def test_many_openings_are_read_in_one_pass(opening):
    assert len(list(tokens(opening * 200_000))) <= 200_000
