"""A password shows in no plan, generated code or error."""

import pytest

URL = "'url' = 'jdbc:mysql://127.0.0.1:1/shop'"


def script(options):
    return f"CREATE TABLE t (n INT) WITH ('connector' = 'jdbc', 'table-name' = 't', {options}); SELECT * FROM t"


@pytest.mark.parametrize(
    "options",
    [
        f"{URL}, 'username' = 'u', 'password' = 'it''s hunter2', 'scan.fetch-sise' = '1'",
        f"{URL}, 'password' 'hunter2'",
        f"{URL}, 'password = 'hunter2'",
        f"{URL}, 'password' = 'hunter2",
        f"{URL}, 'pasword' = 'hunter2'",
        f"{URL}, 'username' = 'u', 'password' = 'hunter2'",
        "'url' = 'jdbc:sqlserver://127.0.0.1:1;password=hunter2'",
        "'url' = 'jdbc:oracle://u:hunter2@127.0.0.1/shop'",
        "'url' = 'jdbc:mysql://127.0.0.1:1/shop?user=u&password=hunter2'",
    ],
)
def test_error_hides_the_password(sql, options):
    message = sql(script(options), status=1).stderr
    assert "error: " in message and "hunter2" not in message


@pytest.mark.parametrize("form", ["plan", "ir", "c", "llvm", "asm"])
def test_explain_hides_the_password(stc, form):
    text = script(f"{URL}, 'username' = 'u', 'password' = 'hunter2'")
    shown = stc("explain", "--emit", form, "-e", text).stdout
    assert "jdbc" in shown and "hunter2" not in shown


def test_explain_hides_the_password_of_a_url_without_a_host(stc):
    text = script("'url' = 'jdbc:postgresql:shop?user=u&password=hunter//2'")
    shown = stc("explain", "--emit", "ir", "-e", text).stdout
    assert "postgresql:shop" in shown and "hunter" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "SET 'execution.checkpointing.dir' = '{}'; SELECT 1",
        "CREATE TABLE t (n INT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '{}');"
        "SELECT * FROM t",
    ],
)
def test_refused_file_system_hides_its_key(sql, text):
    message = sql(text.format("s3://key:hunter2@bucket/x"), status=1).stderr
    assert "s3:" in message and "not supported" in message and "hunter2" not in message
