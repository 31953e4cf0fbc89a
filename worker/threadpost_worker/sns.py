"""Ordinary email by Amazon SNS, to a topic whose subscriber sends it."""

import asyncio
import json
from functools import cached_property
from typing import TYPE_CHECKING

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from threadpost.accounts.templates import Email
from threadpost.core.settings import Settings
from threadpost.outbox.outcomes import DONE, Outcome, Verdict

if TYPE_CHECKING:
    from mypy_boto3_sns import SNSClient

_ONE_TRY = Config(connect_timeout=10, read_timeout=30, retries={"total_max_attempts": 1})


class Sns:
    def __init__(self, settings: Settings) -> None:
        self._topic = str(settings.mail_url).removeprefix("sns://")

    async def send(self, email: Email) -> Outcome:
        try:
            await asyncio.to_thread(self._publish, email)
        except ClientError as error:
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            return Outcome(Verdict.LANE_DOWN, "mail_server_refused", str(error), status)
        except BotoCoreError as error:
            vars(self).pop("_client", None)  # one that found no keys would never look again
            return Outcome(Verdict.LANE_DOWN, "mail_server_unreachable", str(error))
        return DONE

    def _publish(self, email: Email) -> None:
        message = email._asdict()
        message["from"] = message.pop("sender")
        self._client.publish(TopicArn=self._topic, Message=json.dumps(message))

    @cached_property
    def _client(self) -> "SNSClient":
        region = self._topic.split(":")[3]
        return boto3.Session().client("sns", region_name=region, config=_ONE_TRY)
