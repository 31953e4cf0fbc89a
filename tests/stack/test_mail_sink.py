import json
import smtplib
from email.message import EmailMessage

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ClientError

from deploy.setup import MAIL_TOPIC
from features.stack.mail import MailSink


@pytest.fixture(scope="module")
def sink(start_service, ports):
    return MailSink(start_service("deploy.mail_sink", ports["sink"], "--smtp-port", ports["smtp"]))


@pytest.fixture(scope="module")
def sns(sink):
    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
    return boto3.client(
        "sns", "us-east-1", endpoint_url=sink.url, config=Config(proxies={}), **keys
    )


def test_what_boto3_publishes_can_be_read(sink, sns):
    message = {"from": "a@a.test", "to": "Dave <dave@gmail.test>", "subject": "Hi", "text": "Zoë"}
    assert sns.publish(TopicArn=MAIL_TOPIC, Message=json.dumps(message))["MessageId"]
    [email] = sink.messages(to="Dave@gmail.test", containing="Zoë")
    assert (email.via, email.sender, email.subject) == ("sns", "a@a.test", "Hi")
    assert sink.messages(after=email.number) == sink.messages(to="ave@gmail.test") == []


def test_a_message_of_another_shape_is_refused(sns):
    with pytest.raises(ClientError, match="InvalidParameter"):
        sns.publish(TopicArn=MAIL_TOPIC, Message="plain words")


def test_transfer_encoding_hides_nothing_from_a_search(sink, ports):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "b@b.test", "dana@gmail.test", "Grüße"
    message.set_content("a secret", cte="base64")
    message.add_alternative("<p>marked up</p>", subtype="html", cte="base64")
    with smtplib.SMTP("127.0.0.1", ports["smtp"], local_hostname="test") as smtp:
        smtp.send_message(message)
    [email] = sink.messages(containing="a secret")
    assert (email.via, email.to, email.subject) == ("smtp", ["dana@gmail.test"], "Grüße")
    assert sink.messages(containing="marked up") == [email]
