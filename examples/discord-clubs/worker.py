"""Keeps each guild's paid role in step with its subscriptions. Run as many as you like."""

import json
import logging
import os
import time

import pika


def role_call(method, guild, event):
    user, role = event["user"]["id"], event["vars"]["role"]
    return {"method": method, "path": f"/guilds/{guild}/members/{user}/roles/{role}"}


def answer(event):
    if event["type"] == "message":
        # A member's /membership. Discord drops the roles of one who leaves, so it is granted again.
        reply = {"text": f"You are a member of {event['vars']['name']}."}
        return {"replies": [reply], "calls": [role_call("PUT", event["chat"]["guild_id"], event)]}
    subscription = event["subscription"]
    if subscription["topic"] != "member":
        return {}
    method = "DELETE" if subscription["change"] == "ended" else "PUT"
    return {"calls": [role_call(method, subscription["guild_id"], event)]}


def on_event(channel, delivery, properties, body):
    try:
        status, reply = 200, json.dumps(answer(json.loads(body)))
    except Exception:
        logging.exception("event %s failed", properties.message_id)
        status, reply = 500, ""
    marks = pika.BasicProperties(correlation_id=properties.correlation_id, headers={"status": status})
    # This returns once the broker has confirmed the answer. Only then may the event be acknowledged.
    channel.basic_publish("relevo.answers", properties.reply_to, reply, marks)
    channel.basic_ack(delivery.delivery_tag)


while True:
    try:
        with pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"])) as connection:
            channel = connection.channel()
            channel.confirm_delivery()
            channel.basic_qos(prefetch_count=8)
            channel.basic_consume("relevo.shared.roles", on_event)
            channel.start_consuming()
    except (pika.exceptions.AMQPError, OSError) as error:
        logging.warning("trying again after %r", error)
    time.sleep(1)
