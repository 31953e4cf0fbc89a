import pytest

from threadpost.core.errors import SetupError
from threadpost.core.settings import read_settings


def test_a_choice_may_be_in_any_case(tmp_path):
    settings = read_settings(tmp_path, {"domain": "a.test", "signup": "Open", "log_level": "DEBUG"})
    assert (settings.signup, settings.log_level) == ("open", "debug")


@pytest.mark.parametrize(
    ("name", "value"),
    [("public_url", "webmail.a.test"), ("mail_from", "Acme Mail"), ("mail_url", "mail.a.test")],
)
def test_a_setting_that_would_spoil_every_email_is_refused_at_once(tmp_path, name, value):
    with pytest.raises(SetupError, match=f"Setting {name}"):
        read_settings(tmp_path, {"domain": "a.test", name: value})
