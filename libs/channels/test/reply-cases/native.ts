import { expect } from 'vitest';
import { MESSAGE_ID } from '../support.js';
import { CREATE, everywhere, LONG, type ReplyCase, YES } from './case.js';

const embeds = [{ title: 'A' }];
const TEMPLATE = { name: 'shipped', language: 'pt-br', parameters: ['A1'] };
const OWN = {
  telegram: { method: 'sendLocation', latitude: 1, longitude: 2 },
  discord: { embeds },
  whatsapp: { type: 'contacts', contacts: [{ name: { formatted_name: 'Ana' } }] },
};

export const NATIVE_CASES: ReplyCase[] = [
  {
    name: 'a native payload merged over the text',
    reply: {
      text: LONG,
      buttons: YES,
      native: {
        telegram: { reply_markup: { force_reply: true }, protect_content: true },
        discord: { embeds, flags: 4096 },
        whatsapp: { interactive: { footer: { text: 'A' } } },
      },
    },
    telegram: [
      { protect_content: true, reply_markup: undefined },
      { text: 'xxxx', protect_content: true, reply_markup: { force_reply: true } },
    ],
    discord: [{ flags: 4096, embeds: undefined }, { flags: 4096 }, { flags: 4096, embeds, components: [{}] }],
    whatsapp: [
      { interactive: undefined },
      { interactive: { body: { text: 'xxxx' }, footer: { text: 'A' } } },
    ],
  },
  {
    name: 'a long edit, with a key for every part',
    reply: { edit: '7', text: 'x'.repeat(4100), native: { telegram: { protect_content: true } } },
    telegram: [{ route: 'POST editMessageText' }, { route: 'POST sendMessage', protect_content: true }],
  },
  {
    name: 'a forward with text and buttons',
    reply: { text: 'hi', buttons: YES, native: { telegram: { method: 'forwardMessage', message_id: 7 } } },
    telegram: [
      { text: 'hi', reply_markup: {} },
      { route: 'POST forwardMessage', reply_markup: undefined },
    ],
  },
  {
    name: 'a forward with buttons alone',
    reply: { buttons: YES, native: { telegram: { method: 'forwardMessage', message_id: 7 } } },
    telegram: [{ route: 'POST forwardMessage', reply_markup: undefined }],
  },
  {
    name: 'a native payload alone',
    reply: { native: OWN },
    telegram: [{ route: 'POST sendLocation', chat_id: 42, latitude: 1, method: undefined }],
    discord: [{ route: CREATE, embeds, content: undefined, allowed_mentions: { parse: [] } }],
    whatsapp: [{ to: '+15550001', ...OWN.whatsapp }],
  },
  {
    name: 'a native payload of another kind than the text',
    reply: { text: 'hi', native: OWN },
    telegram: [{ text: 'hi' }, { route: 'POST sendLocation' }],
    discord: [{ content: 'hi', embeds }],
    whatsapp: [{ type: 'text' }, { type: 'contacts', text: undefined }],
  },
  {
    name: 'a native payload cannot change the address',
    reply: {
      text: 'hi',
      native: {
        telegram: {
          chat_id: 1,
          business_connection_id: 'b',
          message_thread_id: 2,
          direct_messages_topic_id: 3,
        },
        discord: { nonce: 'mine', enforce_nonce: false, allowed_mentions: null },
        whatsapp: { to: '+1', recipient: 'US.1', recipient_type: 'group', biz_opaque_callback_data: 'mine' },
      },
    },
    to: { whatsapp: { chat_id: 'US.3' } },
    telegram: [
      {
        chat_id: 42,
        business_connection_id: undefined,
        message_thread_id: undefined,
        direct_messages_topic_id: undefined,
      },
    ],
    discord: [
      { nonce: expect.stringMatching(/^.{25}$/), enforce_nonce: true, allowed_mentions: { parse: [] } },
    ],
    whatsapp: [
      {
        to: undefined,
        recipient: 'US.3',
        recipient_type: 'individual',
        biz_opaque_callback_data: MESSAGE_ID,
      },
    ],
  },
  {
    name: 'a native payload cannot reach past the chat',
    reply: {
      native: {
        telegram: { method: 'setWebhook', url: 'https://a.example' },
        discord: { message_reference: { type: 1, channel_id: '43', message_id: '1' } },
      },
    },
    ...everywhere('invalid_native'),
    whatsapp: 'nothing_to_show',
  },
  {
    name: 'a native edit',
    reply: {
      edit: true,
      text: 'hi',
      native: {
        telegram: { method: 'editMessageCaption', message_id: 1, inline_message_id: 'a' },
        discord: { embeds },
      },
    },
    telegram: [
      { route: 'POST editMessageCaption', caption: 'hi', message_id: 7, inline_message_id: undefined },
    ],
    discord: [{ route: 'PATCH channels/42/messages/7', embeds, allowed_mentions: { parse: [] } }],
    whatsapp: [{ text: { body: 'hi' } }],
  },
  {
    name: "a native album gives up its items' formatting",
    reply: {
      native: { telegram: { method: 'sendMediaGroup', media: [{ caption: '<', parse_mode: 'HTML' }, {}] } },
    },
    concessions: ['plain'],
    ...everywhere('nothing_to_show'),
    telegram: [
      { weight: 2, media: expect.toSatisfy(([first]) => first.caption === '<' && !('parse_mode' in first)) },
    ],
  },
  {
    name: 'a template with text for the other platforms',
    reply: { text: 'hi', buttons: YES, template: TEMPLATE },
    telegram: [{ text: 'hi' }],
    discord: [{ content: 'hi' }],
    whatsapp: [
      {
        type: 'template',
        interactive: undefined,
        template: {
          name: 'shipped',
          language: { code: 'pt_BR' },
          components: [{ type: 'body', parameters: [{ type: 'text', text: 'A1' }] }],
        },
      },
    ],
  },
  {
    name: 'a template alone',
    reply: { template: TEMPLATE },
    ...everywhere('nothing_to_show'),
    whatsapp: [{ type: 'template' }],
  },
];
