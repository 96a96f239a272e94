// Generated from libs/contracts by `npm run generate:sdk`.
import type { Paged, RequestOptions } from '../api/call.js';

export interface Operations {
  messages: {
    /** Send a message, now or at a set time. */
    send(body: MessagesSendBody, options?: RequestOptions): Promise<Accepted>;
    /** List messages, and what became of them. Newest first, with a row for each replay. It needs one of id, trace_id, chat_id. */
    list(
      query?: {
        id?: string;
        /** In place of id: up to 100, separated by commas. */
        ids?: string;
        trace_id?: string;
        chat_id?: string | number;
        tenant_id?: string | number;
        bot_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: MessageItem[];
      next_cursor: string | null;
    }>;
    /** Show a message's status. */
    get(id: string, options?: RequestOptions): Promise<MessageItem>;
    /** Cancel a message that has not been sent. It may be scheduled, queued or waiting for a retry. A repeat gets the same answer. When it is too late, the answer is 409. */
    cancel(id: string, options?: RequestOptions): Promise<MessageItem>;
  };
  calls: {
    /** Make any other request to a platform. */
    make(body: CallsMakeBody, options?: RequestOptions): Promise<Accepted>;
    /** List the calls that have ended. Newest first, with a row for each replay. It needs one of id, trace_id, chat_id. */
    list(
      query?: {
        id?: string;
        /** In place of id: up to 100, separated by commas. */
        ids?: string;
        trace_id?: string;
        chat_id?: string | number;
        tenant_id?: string | number;
        bot_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: HistoryItem[];
      next_cursor: string | null;
    }>;
    /** Show a call's status and result. */
    get(id: string, options?: RequestOptions): Promise<HistoryItem>;
  };
  events: {
    /** List events, and what became of them. Newest first, with a row for each replay. It needs one of id, trace_id, chat_id. */
    list(
      query?: {
        id?: string;
        /** In place of id: up to 100, separated by commas. */
        ids?: string;
        trace_id?: string;
        chat_id?: string | number;
        tenant_id?: string | number;
        bot_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: HistoryItem[];
      next_cursor: string | null;
    }>;
    /** Show what became of an event. */
    get(id: string, options?: RequestOptions): Promise<HistoryItem>;
    /** Answer an event that its handler took with 202. An event takes one answer: a repeat is harmless, and another gets 409. After the deadline it gets 410. If the state has changed, the 409 has the `reason` `state_changed`, with `state` and `state_version`. */
    answer(id: string, body?: EventsAnswerBody, options?: RequestOptions): Promise<EventsAnswerAnswer>;
  };
  feeds: {
    /** Follow events as they end. In the order in which they ended. With no cursor, the latest `limit`. Following `cursor` misses nothing, and repeats only an event whose late answer has since ended it. */
    events(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        chat_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Promise<{
      data: FeedsEventsItem[];
      /** A feed has no last page: ask again with it for what ends later. */
      cursor: string;
      /** No later page has anything that ended before this. */
      complete_until: string;
      /** How far that is from the newest that can be read. Above 0, ask again at once. */
      behind_ms: number;
    }>;
    /** Follow messages and calls as they end. In the order in which they ended. With no cursor, the latest `limit`. Following `cursor` misses nothing, and repeats only an event whose late answer has since ended it. */
    messages(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        chat_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Promise<{
      data: FeedsEventsItem[];
      /** A feed has no last page: ask again with it for what ends later. */
      cursor: string;
      /** No later page has anything that ended before this. */
      complete_until: string;
      /** How far that is from the newest that can be read. Above 0, ask again at once. */
      behind_ms: number;
    }>;
    /** Follow dead letters as they are stored. In the order in which they ended. With no cursor, the latest `limit`. Following `cursor` misses nothing, and repeats only an event whose late answer has since ended it. */
    deadLetters(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        chat_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Promise<{
      data: FeedsEventsItem[];
      /** A feed has no last page: ask again with it for what ends later. */
      cursor: string;
      /** No later page has anything that ended before this. */
      complete_until: string;
      /** How far that is from the newest that can be read. Above 0, ask again at once. */
      behind_ms: number;
    }>;
  };
  conversations: {
    /** List or search conversations. */
    list(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        chat_id?: string | number;
        /** Part of a name, username or phone number, or the whole id of a chat, user, conversation, event or trace. */
        q?: string;
        /** Part of a message, in the last 50 turns of the latest 1000 conversations that pass the other filters. */
        text?: string;
        order?: 'id' | 'latest_first';
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: ConversationItem[];
      next_cursor: string | null;
    }>;
    /** Show a conversation and its state. */
    get(id: string, options?: RequestOptions): Promise<ConversationItem>;
    /** Replace a conversation's state. The write takes its turn among the events of the conversation. If they keep it waiting, the answer is 202 with the status `queued`. A version other than `expected_version` gets 409. */
    putState(
      id: string,
      body: ConversationsPutStateBody,
      options?: RequestOptions,
    ): Promise<ConversationsPutStateAnswer>;
    /** List what was said in a conversation. */
    transcript(
      id: string,
      query?: {
        order?: 'oldest_first' | 'newest_first';
        /** Only the turns that ended before this. */
        before?: string;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: ConversationsTranscriptItem[];
      next_cursor: string | null;
    }>;
  };
  subscriptions: {
    /** Subscribe a user to a topic, or renew the subscription. */
    add(body: SubscriptionsAddBody, options?: RequestOptions): Promise<SubscriptionsAddAnswer>;
    /** Add or renew many subscriptions, all or none. */
    addMany(body: SubscriptionsAddManyBody, options?: RequestOptions): Promise<void>;
    /** List the subscriptions in force. */
    list(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        topic?: string | number;
        /** On WhatsApp, a phone number or a user id. */
        user_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: SubscriptionsAddAnswer[];
      next_cursor: string | null;
    }>;
    /** Count each topic's subscribers. */
    topics(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        cursor?: string | number;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: SubscriptionsTopicsItem[];
      next_cursor: string | null;
    }>;
    /** End a user's subscription to a topic, if there is one. */
    remove(
      query: {
        tenant_id?: string | number;
        bot_id: string | number;
        topic: string | number;
        /** On WhatsApp, a phone number or a user id. */
        user_id: string | number;
      },
      options?: RequestOptions,
    ): Promise<void>;
  };
  broadcasts: {
    /** Send a message to a topic, a list or a CSV of recipients. */
    create(body: BroadcastsCreateBody, options?: RequestOptions): Promise<Accepted>;
    /** Check a broadcast and count its recipients, without sending it. */
    preview(body: BroadcastsCreateBody, options?: RequestOptions): Promise<BroadcastsPreviewAnswer>;
    /** List broadcasts, newest first. */
    list(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        status?: 'scheduled' | 'running' | 'paused' | 'completed' | 'cancelled';
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: BroadcastItem[];
      next_cursor: string | null;
    }>;
    /** Show a broadcast and its progress. */
    get(id: string, options?: RequestOptions): Promise<BroadcastItem>;
    /** Show what a broadcast says, before its variables are filled in. */
    content(id: string, options?: RequestOptions): Promise<BroadcastsContentAnswer>;
    /** List a broadcast's recipients, and what became of each. */
    recipients(
      id: string,
      query?: {
        status?: 'pending' | 'queued' | 'sent' | 'failed' | 'skipped';
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: BroadcastsRecipientsItem[];
      next_cursor: string | null;
    }>;
    /** Pause a broadcast. */
    pause(id: string, options?: RequestOptions): Promise<BroadcastItem>;
    /** Resume a paused broadcast. */
    resume(id: string, options?: RequestOptions): Promise<BroadcastItem>;
    /** Cancel a broadcast for good. */
    cancel(id: string, options?: RequestOptions): Promise<BroadcastItem>;
  };
  tickets: {
    /** List tickets, newest first. To poll, give the first page's poll_from as the next changed_since. No change is missed. */
    list(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        conversation_id?: string;
        number?: number;
        status?: 'open' | 'closed';
        assignee?: string;
        assigned?: 'true' | 'false';
        changed_since?: string;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: TicketItem[];
      next_cursor: string | null;
      poll_from: string;
    }>;
    /** Show a ticket. */
    get(id: string, options?: RequestOptions): Promise<TicketItem>;
    /** List a ticket's messages, replies and notes, oldest first. */
    entries(
      id: string,
      query?: {
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: TicketsEntriesItem[];
      next_cursor: string | null;
    }>;
    /** Answer a ticket's user. */
    reply(id: string, body?: TicketsReplyBody, options?: RequestOptions): Promise<Accepted>;
    /** Add a note, which the user does not see. */
    note(id: string, body: TicketsNoteBody, options?: RequestOptions): Promise<Accepted>;
    /** Assign a ticket to someone or, with null, to no one. */
    assign(id: string, body: TicketsAssignBody, options?: RequestOptions): Promise<TicketItem>;
    /** Close a ticket, and give its conversation back to the bot. */
    close(id: string, body?: TicketsCloseBody, options?: RequestOptions): Promise<TicketItem>;
  };
  deadLetters: {
    /** List dead letters, newest first. */
    list(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        trace_id?: string;
        stage?: 'ingest' | 'router' | 'outbound-sender' | 'dlq-inspector' | 'tenant-config';
        reason?: string | number;
        since?: string;
        until?: string;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: DeadLetterItem[];
      next_cursor: string | null;
    }>;
    /** Count dead letters by tenant, stage and reason. */
    groups(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        trace_id?: string;
        stage?: 'ingest' | 'router' | 'outbound-sender' | 'dlq-inspector' | 'tenant-config';
        reason?: string | number;
        since?: string;
        until?: string;
      },
      options?: RequestOptions,
    ): Paged<{
      data: DeadLettersGroupsItem[];
      next_cursor: string | null;
    }>;
    /** Show a dead letter. */
    get(id: string, options?: RequestOptions): Promise<DeadLetterItem>;
    /** Send a dead letter through again. It joins the tail of its conversation, with new attempts. `payload` replaces its payload. */
    retry(id: string, body?: DeadLettersRetryBody, options?: RequestOptions): Promise<Accepted>;
    /** Discard a dead letter. */
    discard(id: string, options?: RequestOptions): Promise<void>;
    /** Retry the dead letters that match. Oldest first. It needs a filter, or `all`. `dry_run` only counts. */
    retryAll(body?: DeadLettersRetryAllBody, options?: RequestOptions): Promise<DeadLettersRetryAllAnswer>;
    /** Discard the dead letters that match. Oldest first. It needs a filter, or `all`. `dry_run` only counts. */
    discardAll(body?: DeadLettersRetryAllBody, options?: RequestOptions): Promise<DeadLettersRetryAllAnswer>;
  };
  templates: {
    /** List WhatsApp templates. */
    list(
      query?: {
        tenant_id?: string | number;
        bot_id?: string | number;
        business_account_id?: string | number;
        name?: string;
        language?: string;
        status?: string;
        category?: string;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: TemplateItem[];
      next_cursor: string | null;
    }>;
    /** Show a template. */
    get(
      id: string,
      query?: {
        tenant_id?: string | number;
      },
      options?: RequestOptions,
    ): Promise<TemplateItem>;
    /** Submit a template to Meta. */
    create(body: TemplatesCreateBody, options?: RequestOptions): Promise<TemplateItem>;
    /** Fetch a business account's templates from Meta now. */
    sync(body?: TemplatesSyncBody, options?: RequestOptions): Promise<TemplatesSyncAnswer>;
    /** Delete a template at Meta. */
    remove(
      id: string,
      query?: {
        tenant_id?: string | number;
        all_languages?: 'true' | 'false';
      },
      options?: RequestOptions,
    ): Promise<void>;
  };
  tenants: {
    /** List tenants. A key gets its own. */
    list(
      query?: {
        cursor?: string | number;
        limit?: number;
        /** Part of the id, in either case. */
        q?: string;
      },
      options?: RequestOptions,
    ): Paged<{
      data: TenantItem[];
      next_cursor: string | null;
    }>;
    /** Show a tenant. Each secret is `{ "keep": true }`, so the answer can be edited and put back. It has an ETag. */
    get(
      tenantId: string,
      query?: {
        /** With what it takes from its profile, and no ETag. */
        resolved?: string;
      },
      options?: RequestOptions,
    ): Promise<TenantItem>;
    /** Add a tenant. */
    create(body: TenantsCreateBody, options?: RequestOptions): Promise<ApplyReport>;
    /** Add or replace a tenant. A key may not change `extends`, `limits`, `retention` or `suspended`. */
    replace(
      tenantId: string,
      body?: TenantsReplaceBody,
      options?: RequestOptions & {
        query?: {
          /** Change nothing, and list the difference field by field. */
          dry_run?: string;
        };
      },
    ): Promise<ApplyReport>;
    /** Remove a tenant that no bot names. */
    remove(tenantId: string, options?: RequestOptions): Promise<void>;
    /** Make a tenant's work wait. */
    suspend(tenantId: string, options?: RequestOptions): Promise<ApplyReport>;
    /** Let a tenant's work go on. */
    resume(tenantId: string, options?: RequestOptions): Promise<ApplyReport>;
    /** List the names of a tenant's secrets. */
    listSecrets(
      tenantId: string,
      options?: RequestOptions,
    ): Paged<{
      data: TenantsListSecretsItem[];
      next_cursor: string | null;
    }>;
    /** Read a named secret. */
    getSecret(tenantId: string, name: string, options?: RequestOptions): Promise<TenantsGetSecretAnswer>;
    /** Set a named secret. */
    setSecret(
      tenantId: string,
      name: string,
      body: TenantsSetSecretBody,
      options?: RequestOptions,
    ): Promise<void>;
    /** Remove a named secret. */
    removeSecret(tenantId: string, name: string, options?: RequestOptions): Promise<void>;
  };
  bots: {
    /** List bots. For the operator, `tenant_id` is the owner. A key gets every bot that serves its tenant. */
    list(
      query?: {
        cursor?: string | number;
        limit?: number;
        /** Part of the id, in either case. */
        q?: string;
        tenant_id?: string | number;
        /** For the operator: every bot that serves this tenant, whoever owns it. */
        serves?: string | number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: BotItem[];
      next_cursor: string | null;
    }>;
    /** Show a bot, and what its platform last said of it. Each secret is `{ "keep": true }`, so the answer can be edited and put back. It has an ETag. Of a shared bot, a key sees only its own guilds and numbers. */
    get(id: string, options?: RequestOptions): Promise<BotItem>;
    /** Test a bot against its platform. Only the operator checks a shared bot. */
    check(id: string, options?: RequestOptions): Promise<BotsCheckAnswer>;
    /** Try a suspended bot's waiting messages now. It stays suspended if the platform still refuses it. Only the operator resumes a shared bot. */
    resume(id: string, options?: RequestOptions): Promise<void>;
    /** Add a bot. */
    create(body: BotsCreateBody, options?: RequestOptions): Promise<ApplyReport>;
    /** Test the credentials of a bot before saving it. The bot is refused as saving it would be. Nothing is stored, and nothing changes at the platform. */
    checkCredentials(
      body: BotsCreateBody,
      options?: RequestOptions & {
        query?: {
          /** It would replace the bot that has its id, instead of answering 409. */
          replace?: string;
        };
      },
    ): Promise<BotsCheckAnswer>;
    /** Add or replace a bot. A key may change only a bot that serves its tenant alone. */
    replace(id: string, body: BotsReplaceBody, options?: RequestOptions): Promise<ApplyReport>;
    /** Remove a bot. */
    remove(id: string, options?: RequestOptions): Promise<void>;
    /** Give a Discord bot's guild to a tenant. */
    attachGuild(
      id: string,
      guildId: string,
      body?: BotsAttachGuildBody,
      options?: RequestOptions & {
        query?: {
          /** Take it from the tenant that has it, instead of answering 409. */
          move?: string;
        };
      },
    ): Promise<ApplyReport>;
    /** Take a guild from its tenant. */
    detachGuild(id: string, guildId: string, options?: RequestOptions): Promise<void>;
    /** Add a number to a WhatsApp bot for a tenant, or replace its token. */
    attachNumber(
      id: string,
      phoneNumberId: string,
      body: BotsAttachNumberBody,
      options?: RequestOptions & {
        query?: {
          /** Take it from the tenant that has it, instead of answering 409. */
          move?: string;
        };
      },
    ): Promise<ApplyReport>;
    /** Remove a number from a WhatsApp bot. */
    detachNumber(id: string, phoneNumberId: string, options?: RequestOptions): Promise<void>;
  };
  configuration: {
    /** Apply a configuration file. All or nothing. A key applies to its own tenant and the bots that it owns. `{ "keep": true }` in place of a secret keeps the stored one. A file with a `version` gets 409 if it would change an item that has changed since. */
    apply(
      body?: ConfigurationApplyBody,
      options?: RequestOptions & {
        query?: {
          /** Also remove what the file leaves out. */
          prune?: string;
          /** Change nothing, and list the difference field by field. */
          dry_run?: string;
          /** Answer 412 if something would change and another version is in force. */
          if_version?: number;
        };
      },
    ): Promise<ApplyReport>;
    /** Export the configuration as a file that applies back. Each secret is `{ "keep": true }`. A key gets its own tenant and the bots that it owns. */
    export(
      query?: {
        tenant_id?: string | number;
        /** An earlier version, instead of the one in force. */
        version?: number;
      },
      options?: RequestOptions,
    ): Promise<ConfigurationExportAnswer>;
    /** Get the JSON Schema of a configuration file, for editors. */
    schema(options?: RequestOptions): Promise<ConfigurationSchemaAnswer>;
    /** List versions of the configuration, newest first. A key gets the versions of its tenant's part, which are numbered by themselves. */
    listVersions(
      query?: {
        cursor?: number;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: ConfigurationListVersionsItem[];
      next_cursor: string | null;
    }>;
    /** Show what a version changed, field by field. */
    getVersion(version: string, options?: RequestOptions): Promise<ConfigurationListVersionsItem>;
    /** Go back to a version. It makes a new version. Suspension stays as it is, and so does each secret that still has its place. */
    rollBack(
      version: string,
      query?: {
        /** Change nothing, and list the difference field by field. */
        dry_run?: string;
        /** Answer 412 if something would change and another version is in force. */
        if_version?: number;
        /** Bring back that version's secrets too. */
        restore_secrets?: string;
      },
      options?: RequestOptions,
    ): Promise<ApplyReport>;
  };
  keys: {
    /** Make a key for a tenant. This answer alone shows the key. A key can make only keys that have no other scope and no later expiry than its own. */
    create(body?: KeysCreateBody, options?: RequestOptions): Promise<KeysCreateAnswer>;
    /** List keys. */
    list(
      query?: {
        tenant_id?: string | number;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: KeyItem[];
      next_cursor: string | null;
    }>;
    /** Show a key, without its secret. */
    get(id: string, options?: RequestOptions): Promise<KeyItem>;
    /** Revoke a key. */
    revoke(id: string, options?: RequestOptions): Promise<void>;
  };
  session: {
    /** Show whose token this is, and what it may do. */
    get(options?: RequestOptions): Promise<SessionGetAnswer>;
  };
  secrets: {
    /** Show which master keys are in use. */
    status(options?: RequestOptions): Promise<SecretsStatusAnswer>;
    /** Wrap every data key under the current master key. Works for about 20 seconds at most; repeat it until `complete`. Without `force`, it gets 409 unless every running process has that key as its current one. */
    rotate(
      query?: {
        force?: string;
      },
      options?: RequestOptions,
    ): Promise<SecretsRotateAnswer>;
  };
  status: {
    /** Show how each stage is doing, and what is wrong right now. It is answered from memory, also during an outage. A figure that is not known is null. */
    get(query?: BotsAttachGuildBody, options?: RequestOptions): Promise<StatusGetAnswer>;
    /** Show the rate, backlog and p95 of each stage over the last hour. */
    history(query?: BotsAttachGuildBody, options?: RequestOptions): Promise<StatusHistoryAnswer>;
  };
  usage: {
    /** List usage by tenant, UTC day and channel, and how each quota stands. As CSV, the answer holds the whole range and is not paged. */
    list(
      query?: {
        tenant_id?: string | number;
        channel?: 'telegram' | 'discord' | 'whatsapp';
        from?: string;
        to?: string;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: UsageItem[];
      next_cursor: string | null;
      quotas: {
        tenant_id: string;
        direction: string;
        period: string;
        limit: number;
        used: number;
        remaining: number;
        status: string;
        resets_at: string;
      }[];
    }>;
  };
  privacy: {
    /** Export what is stored about one user. One JSON object on each line. It is complete only if the last has the type "end". */
    exportUser(tenantId: string, body: PrivacyExportUserBody, options?: RequestOptions): Promise<Response>;
    /** Export what is stored for a tenant, without its secrets. One JSON object on each line. It is complete only if the last has the type "end". */
    exportTenant(tenantId: string, options?: RequestOptions): Promise<Response>;
    /** Erase one user in every service. */
    eraseUser(
      tenantId: string,
      body: PrivacyExportUserBody,
      options?: RequestOptions,
    ): Promise<PrivacyEraseUserAnswer>;
    /** Remove a tenant and its bots, and erase all that it stored. "confirm" repeats the id. The tenant may have been removed already. */
    eraseTenant(
      tenantId: string,
      body: PrivacyEraseTenantBody,
      options?: RequestOptions,
    ): Promise<PrivacyEraseUserAnswer>;
    /** List erasures, newest first. */
    listErasures(
      tenantId: string,
      query?: {
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: PrivacyEraseUserAnswer[];
      next_cursor: string | null;
    }>;
    /** Show how far an erasure has come. */
    getErasure(tenantId: string, id: string, options?: RequestOptions): Promise<PrivacyEraseUserAnswer>;
  };
  audit: {
    /** List who did what, newest first. */
    list(
      query?: {
        tenant_id?: string | number;
        action?: string;
        target?: string | number;
        key_id?: string;
        since?: string;
        until?: string;
        cursor?: string;
        limit?: number;
      },
      options?: RequestOptions,
    ): Paged<{
      data: AuditItem[];
      next_cursor: string | null;
    }>;
  };
  playground: {
    /** Show the simulated bots, what is broken, and the latest burst. Only `relevo up` has a playground. Elsewhere all of its routes answer 404. */
    get(options?: RequestOptions): Promise<PlaygroundGetAnswer>;
    /** Show a simulated user's chat, as the user sees it. It begins with the first message that the user sent through the playground. */
    chat(
      query: {
        bot_id: string | number;
        user_id: string;
      },
      options?: RequestOptions,
    ): Promise<PlaygroundChatAnswer>;
    /** Write to a bot as a simulated user. */
    say(body: PlaygroundSayBody, options?: RequestOptions): Promise<PlaygroundSayAnswer>;
    /** Press a button as a simulated user. */
    press(body: PlaygroundPressBody, options?: RequestOptions): Promise<PlaygroundSayAnswer>;
    /** Have many new users write numbered messages. It ends the sending and the tally of the burst before it. */
    burst(body: PlaygroundBurstBody, options?: RequestOptions): Promise<PlaygroundBurstAnswer>;
    /** Break or mend the playground's handler. `slow` takes 2 s, `failing` answers 500, `refusing` answers 422, and `down` takes no connection. */
    setHandler(body: PlaygroundSetHandlerBody, options?: RequestOptions): Promise<void>;
    /** Break or mend the simulated platforms. `throttling` refuses one send in four for 2 s, and `failing` answers every send with 500. */
    setPlatforms(body: PlaygroundSetPlatformsBody, options?: RequestOptions): Promise<void>;
  };
  health: {
    /** Say that this process is alive. */
    alive(options?: RequestOptions): Promise<HealthAliveAnswer>;
    /** Say whether this process should be sent requests. If not, it answers 503. */
    ready(options?: RequestOptions): Promise<HealthReadyAnswer>;
  };
}

export type Button = {
  label: string | number;
  value?: string | number;
  url?: string;
};

export type Reply = {
  text?: string | number;
  format?: 'plain' | 'markdown';
  buttons?: Button[][];
  list?: {
    label?: string | number;
    items: {
      label: string | number;
      value: string | number;
      description?: string | number;
      section?: string | number;
    }[];
  };
  attachments?: {
    kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
    url?: string;
    upload?: boolean;
    data?: string;
    id?: string | number;
    name?: string | number;
    mime_type?: string;
  }[];
  template?: {
    name: string;
    language:
      | string
      | {
          code: string;
          [key: string]: unknown;
        };
    parameters?: (string | number)[] | Record<string, string | number>;
    components?: Record<string, unknown>[];
  };
  native?: {
    telegram?: Record<string, unknown>;
    discord?: Record<string, unknown>;
    whatsapp?: Record<string, unknown>;
  };
  mentions?:
    | boolean
    | {
        users?: (string | number)[];
        roles?: (string | number)[];
        everyone?: boolean;
      };
  ephemeral?: boolean;
  reply_to?: true | string | number;
  edit?: true | string | number;
  delete?: true | string | number;
  react?: {
    emoji: string;
    message_id?: true | string | number;
    remove?: boolean;
  };
  read?: true | string | number;
  typing?: boolean;
};

export type Call = {
  method: string;
  path?: string;
  params?: Record<string, unknown> | unknown[];
};

export type AnswerFields = {
  replies?:
    | {
        text?: string | number;
        format?: 'plain' | 'markdown';
        buttons?: Button[][];
        list?: {
          label?: string | number;
          items: {
            label: string | number;
            value: string | number;
            description?: string | number;
            section?: string | number;
          }[];
        };
        attachments?: {
          kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
          url?: string;
          upload?: boolean;
          data?: string;
          id?: string | number;
          name?: string | number;
          mime_type?: string;
        }[];
        template?: {
          name: string;
          language:
            | string
            | {
                code: string;
                [key: string]: unknown;
              };
          parameters?: (string | number)[] | Record<string, string | number>;
          components?: Record<string, unknown>[];
        };
        native?: {
          telegram?: Record<string, unknown>;
          discord?: Record<string, unknown>;
          whatsapp?: Record<string, unknown>;
        };
        mentions?:
          | boolean
          | {
              users?: (string | number)[];
              roles?: (string | number)[];
              everyone?: boolean;
            };
        ephemeral?: boolean;
        reply_to?: true | string | number;
        edit?: true | string | number;
        delete?: true | string | number;
        react?: {
          emoji: string;
          message_id?: true | string | number;
          remove?: boolean;
        };
        read?: true | string | number;
        typing?: boolean;
        /** When to send it. A time that has passed means now. */
        send_at?: string;
        /** If it has not been sent by then, it never is. */
        expires_at?: string;
        /** A name to cancel it by. It replaces any unsent message of the tenant that has the same key. */
        key?: string | number;
        /** Comes back as `delivery.metadata` on its button and status events. */
        metadata?: Record<string, unknown>;
      }[]
    | null;
  calls?: Call[] | null;
  cancel?: (string | number)[] | null;
  state?: Record<string, unknown> | null;
  state_ttl_seconds?: number | null;
  crm?: {
    contact?: Record<string, string | number | boolean | null> | null;
  } | null;
  subscribe?:
    | string
    | number
    | {
        topic: string | number;
        expires_at?: string | null;
        /** With no expiry, it lasts until it is ended. */
        expires_in_seconds?: number | null;
        /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
        extend?: boolean | null;
        /** Where broadcasts go when it is made in a group. Left out: "private" if it has an expiry, else "chat". */
        reach?: 'chat' | 'private' | null;
      }
    | (
        | string
        | number
        | {
            topic: string | number;
            expires_at?: string | null;
            /** With no expiry, it lasts until it is ended. */
            expires_in_seconds?: number | null;
            /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
            extend?: boolean | null;
            /** Where broadcasts go when it is made in a group. Left out: "private" if it has an expiry, else "chat". */
            reach?: 'chat' | 'private' | null;
          }
      )[]
    | null;
  unsubscribe?: string | number | (string | number)[] | null;
  handover?: {
    reason?: string | null;
  } | null;
  close_ticket?: boolean | null;
};

export type EventFields = {
  version: 1;
  id: string;
  tenant_id: string;
  bot_id: string;
  channel: 'telegram' | 'discord' | 'whatsapp';
  conversation_id: string;
  trace_id: string;
  received_at: string;
  type: string;
  platform_type: string;
  message_id?: string;
  account_id?: string;
  business_account_id?: string;
  chat?: {
    id: string;
    kind: string;
    guild_id?: string;
    thread_id?: string;
    parent_id?: string;
  };
  user?: {
    id: string;
    name?: string;
    username?: string;
    language?: string;
    phone?: string;
    is_bot?: boolean;
  };
  echo?: boolean;
  sent_at?: string;
  text?: string;
  command?: {
    name: string;
    args: string;
    options?: Record<string, unknown>;
    focused?: string;
  };
  button?: {
    value: string;
    values?: string[];
  };
  form?: {
    id?: string;
    values: Record<string, unknown>;
  };
  attachments: {
    kind: string;
    id: string;
    name?: string;
    mime_type?: string;
    size?: number;
    width?: number;
    height?: number;
    duration_seconds?: number;
    url?: string;
    expires_at?: string;
  }[];
  album_id?: string;
  location?: {
    latitude: number;
    longitude: number;
    name?: string;
    address?: string;
  };
  contacts?: {
    name?: string;
    phones: string[];
    user_id?: string;
  }[];
  reply_to?: {
    message_id: string;
    user_id?: string;
    text?: string;
  };
  forwarded?: boolean;
  reaction?: {
    added: string[];
    removed: string[];
  };
  membership?: {
    change: string;
    members: {
      id: string;
      name?: string;
      username?: string;
      language?: string;
      phone?: string;
      is_bot?: boolean;
    }[];
    is_self?: boolean;
  };
  migration?: {
    from: {
      chat_id: string;
      phone?: string;
    };
    to: {
      chat_id: string;
      phone?: string;
    };
  };
  checkout?: {
    id: string;
    payload?: string;
    currency?: string;
    amount?: number;
  };
  payment?: {
    id?: string;
    refunded?: boolean;
    payload?: string;
    currency?: string;
    amount?: number;
  };
  entitlement?: {
    id: string;
    change: string;
    sku_id?: string;
    guild_id?: string;
    ends_at?: string;
  };
  delivery?: {
    id?: string;
    status: string;
    event_id?: string;
    reason?: string;
    detail?: string;
    metadata?: unknown;
    result?: unknown;
  };
  ephemeral?: boolean;
  deadline_at?: string;
  raw: unknown;
  envelope?: {
    entry: Record<string, unknown>;
    field: unknown;
    list?: string;
    value?: Record<string, unknown>;
  };
  source?: string;
  subscription?: {
    topic: string;
    change: string;
    reason?: string;
    expires_at?: string;
    guild_id?: string;
    depth?: number;
  };
  ticket?: {
    id: string;
    number?: number;
    reason?: string;
    opened_at: string;
    assignee?: string;
    change: string;
    closed_at?: string;
    closed_by?: string;
  };
  gathered?: {
    version: 1;
    id: string;
    tenant_id: string;
    bot_id: string;
    channel: 'telegram' | 'discord' | 'whatsapp';
    conversation_id: string;
    trace_id: string;
    received_at: string;
    type: string;
    platform_type: string;
    message_id?: string;
    account_id?: string;
    business_account_id?: string;
    chat?: {
      id: string;
      kind: string;
      guild_id?: string;
      thread_id?: string;
      parent_id?: string;
    };
    user?: {
      id: string;
      name?: string;
      username?: string;
      language?: string;
      phone?: string;
      is_bot?: boolean;
    };
    echo?: boolean;
    sent_at?: string;
    text?: string;
    command?: {
      name: string;
      args: string;
      options?: Record<string, unknown>;
      focused?: string;
    };
    button?: {
      value: string;
      values?: string[];
    };
    form?: {
      id?: string;
      values: Record<string, unknown>;
    };
    attachments: {
      kind: string;
      id: string;
      name?: string;
      mime_type?: string;
      size?: number;
      width?: number;
      height?: number;
      duration_seconds?: number;
      url?: string;
      expires_at?: string;
    }[];
    album_id?: string;
    location?: {
      latitude: number;
      longitude: number;
      name?: string;
      address?: string;
    };
    contacts?: {
      name?: string;
      phones: string[];
      user_id?: string;
    }[];
    reply_to?: {
      message_id: string;
      user_id?: string;
      text?: string;
    };
    forwarded?: boolean;
    reaction?: {
      added: string[];
      removed: string[];
    };
    membership?: {
      change: string;
      members: {
        id: string;
        name?: string;
        username?: string;
        language?: string;
        phone?: string;
        is_bot?: boolean;
      }[];
      is_self?: boolean;
    };
    migration?: {
      from: {
        chat_id: string;
        phone?: string;
      };
      to: {
        chat_id: string;
        phone?: string;
      };
    };
    checkout?: {
      id: string;
      payload?: string;
      currency?: string;
      amount?: number;
    };
    payment?: {
      id?: string;
      refunded?: boolean;
      payload?: string;
      currency?: string;
      amount?: number;
    };
    entitlement?: {
      id: string;
      change: string;
      sku_id?: string;
      guild_id?: string;
      ends_at?: string;
    };
    delivery?: {
      id?: string;
      status: string;
      event_id?: string;
      reason?: string;
      detail?: string;
      metadata?: unknown;
      result?: unknown;
    };
    ephemeral?: boolean;
    deadline_at?: string;
    raw: unknown;
    envelope?: {
      entry: Record<string, unknown>;
      field: unknown;
      list?: string;
      value?: Record<string, unknown>;
    };
    source?: string;
    task?: {
      queue?: string;
      data: unknown;
    };
    subscription?: {
      topic: string;
      change: string;
      reason?: string;
      expires_at?: string;
      guild_id?: string;
      depth?: number;
    };
    ticket?: {
      id: string;
      number?: number;
      reason?: string;
      opened_at: string;
      assignee?: string;
      change: string;
      closed_at?: string;
      closed_by?: string;
    };
  }[];
  history?: {
    at: string;
    from: 'user' | 'bot' | 'agent';
    /** For a button with no label, its value. For a template, its name and parameters. */
    text?: string;
    /** The text was longer than a transcript keeps. */
    truncated?: boolean;
    attachments?: {
      kind: string;
      name?: string;
    }[];
    /** The buttons, or the items of the list, that it offered. */
    buttons?: {
      label: string;
      url?: string;
    }[];
    /** Of what a user said: for GET /v1/events/{id}. */
    event_id?: string;
    /** Of what was sent: for GET /v1/messages/{id}. */
    message_id?: string;
    /** The agent, or in a group the user's name. */
    author?: string;
    /** Who said it, in a group. */
    user_id?: string;
    /** The value of the button that was pressed. */
    button?: string;
    /** The name of the WhatsApp template that was sent. */
    template?: string;
    /** It is the new text of an earlier message. */
    edited?: boolean;
  }[];
  /** Rises with each write of the state. A late answer may name it. */
  state_version?: number;
  subscriptions?: {
    topic: string;
    expires_at?: string;
  }[];
  open_ticket?: {
    id: string;
    number?: number;
    reason?: string;
    opened_at: string;
    assignee?: string;
  };
  attempt: number;
  vars: Record<string, string>;
  state: Record<string, unknown>;
};

export type EventType =
  | 'message'
  | 'button'
  | 'edit'
  | 'reaction'
  | 'status'
  | 'membership'
  | 'checkout'
  | 'payment'
  | 'entitlement'
  | 'subscription'
  | 'ticket'
  | 'other';

export type RouteDocument = {
  when?: {
    type?:
      | 'message'
      | 'button'
      | 'edit'
      | 'reaction'
      | 'status'
      | 'membership'
      | 'checkout'
      | 'payment'
      | 'entitlement'
      | 'subscription'
      | 'ticket'
      | 'other'
      | (
          | 'message'
          | 'button'
          | 'edit'
          | 'reaction'
          | 'status'
          | 'membership'
          | 'checkout'
          | 'payment'
          | 'entitlement'
          | 'subscription'
          | 'ticket'
          | 'other'
        )[];
    platform_type?: string | number | (string | number)[];
    channel?: 'telegram' | 'discord' | 'whatsapp' | ('telegram' | 'discord' | 'whatsapp')[];
    bot?: string | number | (string | number)[];
    from?: 'user' | 'bot' | 'self' | ('user' | 'bot' | 'self')[];
    command?: string | number | (string | number)[];
    text?: string | number;
    button?: string | number | (string | number)[];
    /** Keys of the conversation's state, each with a value, a list of values, or { present: true or false }. */
    state?: Record<
      string,
      | string
      | number
      | boolean
      | (string | number | boolean)[]
      | {
          /** Whether the key is there, and not null. */
          present: boolean;
        }
    >;
    /** The user is subscribed to one of these topics. */
    subscribed?: string | number | (string | number)[];
    /** The user is subscribed to none of these. */
    not_subscribed?: string | number | (string | number)[];
  };
  name?: string | number;
  reply?: {
    text?: string | number;
    message?: string | number;
    format?: 'plain' | 'markdown';
    buttons?: Button[][];
    list?: {
      label?: string | number;
      items: {
        label: string | number;
        value: string | number;
        description?: string | number;
        section?: string | number;
      }[];
    };
    attachments?: {
      kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
      url?: string;
      upload?: boolean;
      data?: string;
      id?: string | number;
      name?: string | number;
      mime_type?: string;
    }[];
    mentions?:
      | boolean
      | {
          users?: (string | number)[];
          roles?: (string | number)[];
          everyone?: boolean;
        };
    quote?: boolean;
  };
  /** A reply that is sent later. */
  remind?: {
    text?: string | number;
    message?: string | number;
    format?: 'plain' | 'markdown';
    buttons?: Button[][];
    list?: {
      label?: string | number;
      items: {
        label: string | number;
        value: string | number;
        description?: string | number;
        section?: string | number;
      }[];
    };
    attachments?: {
      kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
      url?: string;
      upload?: boolean;
      data?: string;
      id?: string | number;
      name?: string | number;
      mime_type?: string;
    }[];
    mentions?:
      | boolean
      | {
          users?: (string | number)[];
          roles?: (string | number)[];
          everyone?: boolean;
        };
    quote?: boolean;
    /** How long from now to send it. */
    in_seconds: number;
    /** If it has not been sent this long after it was due, it never is. */
    max_late_seconds?: number;
    /** A name to cancel it by. It replaces the conversation's unsent reminder of that name. */
    name?: string | number;
    /** False lets the reminder of a private Discord command go to its channel, for all to see. */
    ephemeral?: false;
  };
  /** Cancels the reminders of the conversation that have these names. */
  cancel_reminder?: string | number | (string | number)[];
  /** Keys to merge into the state. Texts are templates, null removes a key, "clear" removes all. */
  set_state?: 'clear' | Record<string, null | number | boolean | string>;
  /** Creates or updates the user's contact in the CRM. */
  crm?: {
    /** Templates for fields, beside those of the tenant's own list. */
    contact: Record<string, string | number>;
  };
  /** Subscribes the user to a topic. */
  subscribe?:
    | string
    | number
    | (string | number)[]
    | {
        /** A topic, or a list of them. */
        topic?: string | number | (string | number)[];
        /** The command's argument or the button's value names one of these, or the route does not match. */
        among?: string | number | (string | number)[];
        /** With no expiry, it lasts until it is ended. */
        expires_in_seconds?: number | null;
        /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
        extend?: boolean | null;
        /** Where broadcasts go when it is made in a group. Left out: "private" if it has an expiry, else "chat". */
        reach?: 'chat' | 'private' | null;
      };
  /** Ends the user's subscription to a topic. */
  unsubscribe?:
    | string
    | number
    | (string | number)[]
    | {
        /** A topic, or a list of them. */
        topic?: string | number | (string | number)[];
        /** The command's argument or the button's value names one of these, or the route does not match. */
        among?: string | number | (string | number)[];
      };
  /** Opens a ticket: people answer the conversation until it is closed. */
  handover?: {
    /** Shown to the agents. */
    reason?: string | number;
  };
  /** Closes the open ticket. The route needs "during_ticket". */
  close_ticket?: true;
  http?: {
    url: string;
    secret:
      | string
      | {
          keep: true;
        };
    /** Requests are signed with this one too, until "overlap_until". */
    previous_secret?:
      | string
      | {
          keep: true;
        };
    /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
    overlap_until?: string;
    timeout_ms?: number;
    /** Left out, typing shows while the handler works. */
    typing?: boolean;
  };
  /** The id of one of the "handlers". */
  handler?: string | number;
  /** Gives the event to workers, through a RabbitMQ queue. */
  queue?: {
    /** A queue of the tenant's own. Naming it here creates it. */
    name?: string | number;
    /** The id of one of the operator's "queues". */
    shared?: string | number;
    /** How long an event may take, in the queue and with a worker. Left out, a minute. */
    timeout_ms?: number;
    /** Left out, typing shows until a worker answers. */
    typing?: boolean;
  };
  /** Lets a language model answer. */
  openai?: {
    /** The system prompt, as a template. */
    prompt: string | number;
    /** Bounds on what the model is told of the conversation. */
    history?: {
      /** How many earlier messages the model sees. */
      messages?: number;
      /** How long they may be together. */
      characters?: number;
    };
    /** Gives the model a tool that hands the conversation to people. */
    handover?: boolean;
    /** For when the model gives no answer. Left out, an apology. */
    fallback?: {
      /** What to say, as a template. */
      text?: string | number;
      /** One of the tenant's "messages", in the user's language. */
      message?: string | number;
      /** Also hands the conversation to people. */
      handover?: boolean;
    };
    /** For one answer, reasoning included. */
    max_output_tokens?: number;
    /** Left out, the server's default. */
    temperature?: number;
    /** Left out, the server's default. */
    reasoning_effort?: string;
    /** For one call. */
    timeout_ms?: number;
    /** For all calls and the waits between them. Left out, one and a half times "timeout_ms". */
    give_up_after_ms?: number;
    /** Left out, typing shows while the model works. */
    typing?: boolean;
  };
  /** Hands the event to an existing bot, in the platform's own format. */
  drop_in?: {
    /** WhatsApp only: where Meta's webhooks are forwarded. */
    url?: string;
  };
  /** How many of the latest transcript entries the handler gets with each event. */
  history?: number;
  /** How long the state lasts after this route's "set_state". 0 keeps it. */
  state_ttl_seconds?: number;
  /** How long after its 202 a handler or a worker may answer. Left out, 15 minutes. */
  answer_within_ms?: number;
  /** Gathers an album or a burst of messages into one call. */
  gather?: {
    /** The call is made once no message has come for this long. */
    quiet_ms?: number;
    /** The longest that the first message waits for others. Left out, ten quiet periods, up to two minutes. */
    max_wait_ms?: number;
    /** The most messages in one call. */
    max_events?: number;
    /** Gathers only the items of one album. Nothing else waits. */
    albums_only?: boolean;
  };
  /** The handler gets the user's "subscriptions" with each event. */
  with_subscriptions?: boolean;
  /** The route also hears the user while a ticket is open or, with "only", only then. */
  during_ticket?: boolean | 'only';
  concurrency?: number;
  retry?: {
    attempts?: number;
    initial_delay_ms?: number;
    max_delay_ms?: number;
    max_wait_ms?: number;
  };
};

export type Accepted = {
  id: string;
};

export type HistoryItem = {
  id: string;
  replay: number;
  tenant_id: string;
  bot_id: string | null;
  chat_id: string | null;
  trace_id: string | null;
  status: string;
  accepted_at: string;
  ended_at: string | null;
  waiting?: {
    for: string;
    gate: string;
    due_at?: string;
    reason?: string;
    detail?: string;
    behind?: {
      id: string;
      trace_id: string | null;
      [key: string]: unknown;
    };
    [key: string]: unknown;
  };
  reason?: string;
  detail?: string;
  errors: {
    at: string;
    reason: string;
    detail: string;
    [key: string]: unknown;
  }[];
  [key: string]: unknown;
};

export type ApplyReport = {
  version: number;
  changes: {
    kind: 'tenant' | 'bot' | 'profile' | 'handler' | 'queue';
    id: string;
    action: 'created' | 'updated' | 'removed' | 'unchanged';
    fields?: {
      path: (string | number)[];
      action: 'added' | 'changed' | 'removed';
      secret?: true;
      before?: unknown;
      after?: unknown;
    }[];
  }[];
  warnings: {
    path: (string | number)[];
    message: string;
  }[];
};

export type StageStatus = {
  /** Events stored, events handled or messages sent, over the last five seconds */
  per_second: number | null;
  /** How many of those in the last minute */
  last_minute: number | null;
  /** Attempts that failed in the last minute */
  failures: number | null;
  /** What waits or runs here, except a suspended tenant's. At ingest, the spool */
  backlog: number | null;
  oldest_seconds: number | null;
  /** Time in this stage, waits included, over the last minute. Null if nothing passed */
  p95_ms: number | null;
};

export type StatusProblem = {
  kind: string;
  /** Null when it is not about one tenant */
  tenant_id: string | null;
  /** Where it shows: `ingest`, `router` or `sender` */
  stage?: string;
  service?: string;
  bot_id?: string;
  /** A WhatsApp number's id */
  account_id?: string;
  /** A route's name, or `#2` for the third if it has none */
  route?: string;
  queue?: string;
  chore?: string;
  reason?: string;
  count?: number;
  seconds?: number;
  quota?: {
    tenant_id: string;
    direction: string;
    period: string;
    limit: number;
    used: number;
    remaining: number;
    status: string;
    resets_at: string;
  };
  /** `critical` if messages are stopped or turned away, or `warning` */
  severity: string;
  detail: string;
  fix: string;
};

export type StatusPoint = {
  /** When its step began */
  at: string;
  stages: {
    ingest: {
      per_second: number | null;
      failures_per_second: number | null;
      /** The highest in the step */
      backlog: number | null;
      p95_ms: number | null;
    };
    router: {
      per_second: number | null;
      failures_per_second: number | null;
      /** The highest in the step */
      backlog: number | null;
      p95_ms: number | null;
    };
    sender: {
      per_second: number | null;
      failures_per_second: number | null;
      /** The highest in the step */
      backlog: number | null;
      p95_ms: number | null;
    };
  };
  reply_p95_ms: number | null;
};

export type MessagesSendBody = {
  tenant_id?: string | number;
  bot_id: string | number;
  account_id?: string | number;
  /** Comes back as `delivery.metadata` on its button and status events. */
  metadata?: Record<string, unknown>;
  chat_id: string | number;
  thread_id?: string | number;
  text?: string | number;
  format?: 'plain' | 'markdown';
  buttons?: Button[][];
  list?: {
    label?: string | number;
    items: {
      label: string | number;
      value: string | number;
      description?: string | number;
      section?: string | number;
    }[];
  };
  attachments?: {
    kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
    url?: string;
    upload?: boolean;
    data?: string;
    id?: string | number;
    name?: string | number;
    mime_type?: string;
  }[];
  template?: {
    name: string;
    language:
      | string
      | {
          code: string;
          [key: string]: unknown;
        };
    parameters?: (string | number)[] | Record<string, string | number>;
    components?: Record<string, unknown>[];
  };
  native?: {
    telegram?: Record<string, unknown>;
    discord?: Record<string, unknown>;
    whatsapp?: Record<string, unknown>;
  };
  mentions?:
    | boolean
    | {
        users?: (string | number)[];
        roles?: (string | number)[];
        everyone?: boolean;
      };
  ephemeral?: boolean;
  reply_to?: true | string | number;
  edit?: true | string | number;
  delete?: true | string | number;
  react?: {
    emoji: string;
    message_id?: true | string | number;
    remove?: boolean;
  };
  read?: true | string | number;
  typing?: boolean;
  /** When to send it. A time that has passed means now. */
  send_at?: string;
  /** If it has not been sent by then, it never is. */
  expires_at?: string;
  /** A name to cancel it by. It replaces any unsent message of the tenant that has the same key. */
  key?: string | number;
};

export type MessageItem = {
  id: string;
  replay: number;
  tenant_id: string;
  bot_id: string | null;
  chat_id: string | null;
  trace_id: string | null;
  /** scheduled, queued, sent, delivered, read, failed, cancelled or expired */
  status: string;
  accepted_at: string;
  ended_at: string | null;
  waiting?: {
    for: string;
    gate: string;
    due_at?: string;
    reason?: string;
    detail?: string;
    behind?: {
      id: string;
      trace_id: string | null;
      [key: string]: unknown;
    };
    [key: string]: unknown;
  };
  reason?: string;
  detail?: string;
  errors: {
    at: string;
    reason: string;
    detail: string;
    [key: string]: unknown;
  }[];
  send_at?: string;
  expires_at?: string;
  key?: string;
  metadata?: unknown;
  /** It was stopped after an attempt whose answer was lost. */
  maybe_sent?: boolean;
  /** It failed, and its user was shown an apology in its place. */
  apologised?: boolean;
  /** It asked to change an earlier message. */
  is_edit?: boolean;
  [key: string]: unknown;
};

export type CallsMakeBody = {
  tenant_id?: string | number;
  bot_id: string | number;
  account_id?: string | number;
  metadata?: Record<string, unknown>;
  chat_id?: string | number;
  method: string;
  path?: string;
  params?: Record<string, unknown> | unknown[];
};

export type EventsAnswerBody = {
  replies?:
    | {
        text?: string | number;
        format?: 'plain' | 'markdown';
        buttons?: Button[][];
        list?: {
          label?: string | number;
          items: {
            label: string | number;
            value: string | number;
            description?: string | number;
            section?: string | number;
          }[];
        };
        attachments?: {
          kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
          url?: string;
          upload?: boolean;
          data?: string;
          id?: string | number;
          name?: string | number;
          mime_type?: string;
        }[];
        template?: {
          name: string;
          language:
            | string
            | {
                code: string;
                [key: string]: unknown;
              };
          parameters?: (string | number)[] | Record<string, string | number>;
          components?: Record<string, unknown>[];
        };
        native?: {
          telegram?: Record<string, unknown>;
          discord?: Record<string, unknown>;
          whatsapp?: Record<string, unknown>;
        };
        mentions?:
          | boolean
          | {
              users?: (string | number)[];
              roles?: (string | number)[];
              everyone?: boolean;
            };
        ephemeral?: boolean;
        reply_to?: true | string | number;
        edit?: true | string | number;
        delete?: true | string | number;
        react?: {
          emoji: string;
          message_id?: true | string | number;
          remove?: boolean;
        };
        read?: true | string | number;
        typing?: boolean;
        /** When to send it. A time that has passed means now. */
        send_at?: string;
        /** If it has not been sent by then, it never is. */
        expires_at?: string;
        /** A name to cancel it by. It replaces any unsent message of the tenant that has the same key. */
        key?: string | number;
        /** Comes back as `delivery.metadata` on its button and status events. */
        metadata?: Record<string, unknown>;
      }[]
    | null;
  calls?: Call[] | null;
  cancel?: (string | number)[] | null;
  state?: Record<string, unknown> | null;
  state_ttl_seconds?: number | null;
  crm?: {
    contact?: Record<string, string | number | boolean | null> | null;
  } | null;
  subscribe?:
    | string
    | number
    | {
        topic: string | number;
        expires_at?: string | null;
        /** With no expiry, it lasts until it is ended. */
        expires_in_seconds?: number | null;
        /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
        extend?: boolean | null;
        /** Where broadcasts go when it is made in a group. Left out: "private" if it has an expiry, else "chat". */
        reach?: 'chat' | 'private' | null;
      }
    | (
        | string
        | number
        | {
            topic: string | number;
            expires_at?: string | null;
            /** With no expiry, it lasts until it is ended. */
            expires_in_seconds?: number | null;
            /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
            extend?: boolean | null;
            /** Where broadcasts go when it is made in a group. Left out: "private" if it has an expiry, else "chat". */
            reach?: 'chat' | 'private' | null;
          }
      )[]
    | null;
  unsubscribe?: string | number | (string | number)[] | null;
  handover?: {
    reason?: string | null;
  } | null;
  close_ticket?: boolean | null;
  /** Left out, `refuse` for an answer that writes state, and `commit` for any other. */
  if_state_changed?: 'refuse' | 'drop' | 'commit' | null;
  /** The version that the answer builds on, from its event or a 409. Left out, the one last given to the handler. */
  state_version?: number | null;
};

export type EventsAnswerAnswer = {
  /** The event's. */
  id: string;
  /** `accepted`, or `dropped` because the state had changed. */
  status: string;
  [key: string]: unknown;
};

export type FeedsEventsItem = {
  id: string;
  replay: number;
  /** Null for a dead letter that belongs to no tenant. */
  tenant_id: string | null;
  bot_id: string | null;
  chat_id: string | null;
  trace_id: string | null;
  status: string;
  accepted_at: string;
  ended_at: string;
  waiting?: {
    for: string;
    gate: string;
    due_at?: string;
    reason?: string;
    detail?: string;
    behind?: {
      id: string;
      trace_id: string | null;
      [key: string]: unknown;
    };
    [key: string]: unknown;
  };
  reason?: string;
  detail?: string;
  errors: {
    at: string;
    reason: string;
    detail: string;
    [key: string]: unknown;
  }[];
  /** Of an event: what the user said and the replies, if the tenant keeps transcripts. */
  transcript?: {
    at: string;
    from: 'user' | 'bot' | 'agent';
    /** For a button with no label, its value. For a template, its name and parameters. */
    text?: string;
    /** The text was longer than a transcript keeps. */
    truncated?: boolean;
    attachments?: {
      kind: string;
      name?: string;
      [key: string]: unknown;
    }[];
    /** The buttons, or the items of the list, that it offered. */
    buttons?: {
      label: string;
      url?: string;
      [key: string]: unknown;
    }[];
    /** Of what a user said: for GET /v1/events/{id}. */
    event_id?: string;
    /** Of what was sent: for GET /v1/messages/{id}. */
    message_id?: string;
    /** The agent, or in a group the user's name. */
    author?: string;
    /** Who said it, in a group. */
    user_id?: string;
    /** The value of the button that was pressed. */
    button?: string;
    /** The name of the WhatsApp template that was sent. */
    template?: string;
    /** It is the new text of an earlier message. */
    edited?: boolean;
    [key: string]: unknown;
  }[];
  [key: string]: unknown;
};

export type ConversationItem = {
  id: string;
  tenant_id: string;
  bot_id: string;
  channel: string;
  account_id: string | null;
  chat_id: string | null;
  thread_id: string | null;
  /** Who last wrote. */
  user: {
    id: string;
    name: string | null;
    username: string | null;
    language: string | null;
    phone: string | null;
    [key: string]: unknown;
  } | null;
  state: Record<string, unknown>;
  /** Rises with each write of the state. */
  state_version: number;
  state_expires_at: string | null;
  created_at: string;
  last_event_at: string;
  [key: string]: unknown;
};

export type ConversationsPutStateBody = {
  state: Record<string, unknown>;
  /** Left out, the tenant's. 0 keeps the state. */
  state_ttl_seconds?: number;
  /** Writes only if "state_version" is still this. */
  expected_version?: number;
};

export type ConversationsPutStateAnswer = {
  /** For GET /v1/events/{id}. */
  event_id: string;
  status: 'applied' | 'queued';
  [key: string]: unknown;
};

export type ConversationsTranscriptItem = {
  at: string;
  from: 'user' | 'bot' | 'agent';
  /** For a button with no label, its value. For a template, its name and parameters. */
  text?: string;
  /** The text was longer than a transcript keeps. */
  truncated?: boolean;
  attachments?: {
    kind: string;
    name?: string;
    [key: string]: unknown;
  }[];
  /** The buttons, or the items of the list, that it offered. */
  buttons?: {
    label: string;
    url?: string;
    [key: string]: unknown;
  }[];
  /** Of what a user said: for GET /v1/events/{id}. */
  event_id?: string;
  /** Of what was sent: for GET /v1/messages/{id}. */
  message_id?: string;
  /** The agent, or in a group the user's name. */
  author?: string;
  /** Who said it, in a group. */
  user_id?: string;
  /** The value of the button that was pressed. */
  button?: string;
  /** The name of the WhatsApp template that was sent. */
  template?: string;
  /** It is the new text of an earlier message. */
  edited?: boolean;
  [key: string]: unknown;
};

export type SubscriptionsAddBody = {
  tenant_id?: string | number;
  bot_id: string | number;
  topic: string | number;
  /** On WhatsApp, a phone number or a user id. */
  user_id: string | number;
  /** A Telegram group or Discord channel for its broadcasts and events, in place of a private chat. */
  chat_id?: string | number;
  thread_id?: string | number;
  /** Needed when the tenant has several numbers on the bot. */
  account_id?: string | number;
  /** The Discord guild that its events name. */
  guild_id?: string | number;
  name?: string;
  language?: string;
  expires_at?: string | null;
  /** With no expiry, it lasts until it is ended. */
  expires_in_seconds?: number | null;
  /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
  extend?: boolean | null;
};

export type SubscriptionsAddAnswer = {
  tenant_id: string;
  bot_id: string;
  topic: string;
  user: {
    id: string;
    name: string | null;
    language: string | null;
    phone: string | null;
    [key: string]: unknown;
  };
  /** Where its events go. */
  conversation_id: string;
  /** Where broadcasts go. Null if they cannot reach the user. */
  chat_id: string | null;
  account_id: string | null;
  guild_id: string | null;
  /** Why broadcasts pass it by: stop, blocked or marketing. */
  muted: string[];
  started_at: string;
  expires_at: string | null;
  [key: string]: unknown;
};

export type SubscriptionsAddManyBody = {
  tenant_id?: string | number;
  bot_id: string | number;
  subscriptions: {
    topic: string | number;
    /** On WhatsApp, a phone number or a user id. */
    user_id: string | number;
    /** A Telegram group or Discord channel for its broadcasts and events, in place of a private chat. */
    chat_id?: string | number;
    thread_id?: string | number;
    /** Needed when the tenant has several numbers on the bot. */
    account_id?: string | number;
    /** The Discord guild that its events name. */
    guild_id?: string | number;
    name?: string;
    language?: string;
    expires_at?: string | null;
    /** With no expiry, it lasts until it is ended. */
    expires_in_seconds?: number | null;
    /** Adds "expires_in_seconds" to the time that is left, in place of replacing it. */
    extend?: boolean | null;
  }[];
};

export type SubscriptionsTopicsItem = {
  topic: string;
  subscribers: number;
  /** How many chats a broadcast would go to. */
  reachable: number;
  [key: string]: unknown;
};

export type BroadcastsCreateBody = {
  tenant_id?: string | number;
  bot_id: string | number;
  /** The WhatsApp number, when the tenant has several. */
  account_id?: string | number;
  /** For people to know it by. */
  name?: string | number;
  chat_ids?: (string | number)[];
  recipients?: {
    chat_id: string | number;
    language?: string;
    /** Each fills {{its_name}} in the message. */
    variables?: Record<string, string | number>;
  }[];
  /** Goes to the topic's subscribers on this bot. */
  topic?: string | number;
  /** The text of a CSV of recipients. */
  csv?: string;
  /** The bytes of such a file, in whatever encoding it was saved, and gzipped if it is large. */
  csv_base64?: string;
  /** For recipients whose language has no translation. */
  message?: {
    text?: string | number;
    format?: 'plain' | 'markdown';
    buttons?: Button[][];
    list?: {
      label?: string | number;
      items: {
        label: string | number;
        value: string | number;
        description?: string | number;
        section?: string | number;
      }[];
    };
    attachments?: {
      kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
      url?: string;
      upload?: boolean;
      data?: string;
      id?: string | number;
      name?: string | number;
      mime_type?: string;
    }[];
    template?: {
      name: string;
      language:
        | string
        | {
            code: string;
            [key: string]: unknown;
          };
      parameters?: (string | number)[] | Record<string, string | number>;
      components?: Record<string, unknown>[];
    };
    native?: {
      telegram?: Record<string, unknown>;
      discord?: Record<string, unknown>;
      whatsapp?: Record<string, unknown>;
    };
    mentions?:
      | boolean
      | {
          users?: (string | number)[];
          roles?: (string | number)[];
          everyone?: boolean;
        };
  };
  /** By language. Without `message`, it must have the tenant's fallback language. */
  translations?: Record<
    string,
    {
      text?: string | number;
      format?: 'plain' | 'markdown';
      buttons?: Button[][];
      list?: {
        label?: string | number;
        items: {
          label: string | number;
          value: string | number;
          description?: string | number;
          section?: string | number;
        }[];
      };
      attachments?: {
        kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
        url?: string;
        upload?: boolean;
        data?: string;
        id?: string | number;
        name?: string | number;
        mime_type?: string;
      }[];
      template?: {
        name: string;
        language:
          | string
          | {
              code: string;
              [key: string]: unknown;
            };
        parameters?: (string | number)[] | Record<string, string | number>;
        components?: Record<string, unknown>[];
      };
      native?: {
        telegram?: Record<string, unknown>;
        discord?: Record<string, unknown>;
        whatsapp?: Record<string, unknown>;
      };
      mentions?:
        | boolean
        | {
            users?: (string | number)[];
            roles?: (string | number)[];
            everyone?: boolean;
          };
    }
  >;
  /** One of the tenant's `messages`, in place of those two. */
  message_name?: string;
  /** When it starts. Left out, now. */
  send_at?: string;
  /** Each of its messages carries this. */
  metadata?: Record<string, unknown>;
};

export type BroadcastsPreviewAnswer = {
  total: number;
  /** Rows left out because an earlier one names the same chat. */
  duplicates: number;
  /** What the first few would get. */
  samples: {
    chat_id: string;
    language: string | null;
    message: Record<string, unknown>;
    [key: string]: unknown;
  }[];
  [key: string]: unknown;
};

export type BroadcastItem = {
  id: string;
  tenant_id: string;
  bot_id: string;
  account_id: string | null;
  name: string | null;
  topic: string | null;
  /** One of scheduled, running, paused, completed, cancelled. */
  status: string;
  /** Why Relevo paused it, if Relevo did. */
  reason: string | null;
  detail: string | null;
  progress: {
    /** For a topic, an estimate until its subscribers are listed. */
    total: number;
    sent: number;
    failed: number;
    /** Opted out, out of reach, erased, or not reached before it was cancelled. */
    skipped: number;
    remaining: number;
    /** Lately, while it runs. */
    per_second: number | null;
    estimated_finish_at: string | null;
    [key: string]: unknown;
  };
  metadata: Record<string, unknown> | null;
  created_at: string;
  send_at: string;
  finished_at: string | null;
  [key: string]: unknown;
};

export type BroadcastsContentAnswer = {
  /** For recipients whose language has no translation. */
  message: Record<string, unknown>;
  translations: Record<string, Record<string, unknown>>;
  [key: string]: unknown;
};

export type BroadcastsRecipientsItem = {
  chat_id: string;
  language: string | null;
  /** One of pending, queued, sent, failed, skipped. */
  status: string;
  reason: string | null;
  detail: string | null;
  /** For GET /v1/messages/{id}, once it has been queued. */
  message_id: string | null;
  [key: string]: unknown;
};

export type TicketItem = {
  id: string;
  /** Short, for people. Each tenant counts its own. */
  number: number;
  tenant_id: string;
  bot_id: string;
  channel: string;
  conversation_id: string;
  account_id: string | null;
  chat_id: string | null;
  user: {
    id: string;
    name?: string;
    [key: string]: unknown;
  } | null;
  /** open or closed. */
  status: string;
  reason: string | null;
  assignee: string | null;
  /** Rises with every change, those of its entries included. */
  revision: number;
  /** Since when the user of an open ticket has had no reply. One that failed does not count. */
  waiting_since: string | null;
  /** The start of the latest message or reply. */
  preview: string | null;
  opened_at: string;
  updated_at: string;
  closed_at: string | null;
  /** agent, bot, timeout or limit. */
  closed_by: string | null;
  [key: string]: unknown;
};

export type TicketsEntriesItem = {
  /** A reply's is also its id in /v1/messages. */
  id: string;
  /** message (the user's), reply, note, assignment or closing. */
  kind: string;
  author: string | null;
  /** An assignment's is the assignee. */
  text: string | null;
  attachments: {
    kind?: string;
    url?: string;
    [key: string]: unknown;
  }[];
  delivery: {
    /** queued, sent or failed. */
    status: string;
    reason?: string;
    detail?: string;
    /** The template that WhatsApp was sent in its place. */
    fallback_template?: string;
    [key: string]: unknown;
  } | null;
  created_at: string;
  [key: string]: unknown;
};

export type TicketsReplyBody = {
  /** Who does this. Other agents see it; the user does not. */
  agent?: string;
  text?: string | number;
  format?: 'plain' | 'markdown';
  buttons?: Button[][];
  list?: {
    label?: string | number;
    items: {
      label: string | number;
      value: string | number;
      description?: string | number;
      section?: string | number;
    }[];
  };
  attachments?: {
    kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
    url?: string;
    upload?: boolean;
    data?: string;
    id?: string | number;
    name?: string | number;
    mime_type?: string;
  }[];
  template?: {
    name: string;
    language:
      | string
      | {
          code: string;
          [key: string]: unknown;
        };
    parameters?: (string | number)[] | Record<string, string | number>;
    components?: Record<string, unknown>[];
  };
};

export type TicketsNoteBody = {
  /** Who does this. Other agents see it; the user does not. */
  agent?: string;
  text: string;
};

export type TicketsAssignBody = {
  /** Who does this. Other agents see it; the user does not. */
  agent?: string;
  assignee: string | null;
};

export type TicketsCloseBody = {
  /** Who does this. Other agents see it; the user does not. */
  agent?: string;
  note?: string;
};

export type DeadLetterItem = {
  version: 1;
  id: string;
  tenant_id: string | null;
  bot_id: string | null;
  stage: string;
  reason: string;
  detail: string;
  attempts: number;
  errors: {
    at: string;
    reason: string;
    detail: string;
    [key: string]: unknown;
  }[];
  trace_id: string;
  traceparent?: string;
  replay: number;
  payload: unknown;
  created_at: string;
  [key: string]: unknown;
};

export type DeadLettersGroupsItem = {
  tenant_id: string | null;
  stage: string;
  reason: string;
  count: number;
  oldest_at: string;
  newest_at: string;
  [key: string]: unknown;
};

export type DeadLettersRetryBody = {
  payload?: unknown;
};

export type DeadLettersRetryAllBody = {
  tenant_id?: string | number;
  bot_id?: string | number;
  trace_id?: string;
  stage?: 'ingest' | 'router' | 'outbound-sender' | 'dlq-inspector' | 'tenant-config';
  reason?: string | number;
  since?: string;
  until?: string;
  ids?: string[];
  all?: boolean;
  /** Stops after this many. */
  limit?: number;
  /** Goes on from an earlier answer, and leaves out whatever has arrived since the first. */
  cursor?: string;
  dry_run?: boolean;
};

export type DeadLettersRetryAllAnswer = {
  /** With `cursor`: how many of those first counted had not been reached. */
  matched: number;
  done: number;
  /** The first hundred that could not be replayed. They stay. */
  skipped: {
    id: string;
    detail: string;
  }[];
  dry_run: boolean;
  /** With `limit`: how many could not be replayed. */
  skipped_count?: number;
  /** With `limit`: where to go on. Null at the end. */
  next_cursor?: string | null;
  [key: string]: unknown;
};

export type TemplateItem = {
  id: string;
  tenant_id: string;
  /** It is the business account's, and not this tenant's to delete. */
  shared: boolean;
  bot_id: string;
  business_account_id: string;
  platform_id: string;
  name: string;
  language: string;
  status: string;
  reason: string | null;
  category: string;
  quality: string | null;
  parameter_format: string;
  components: unknown[];
  updated_at: string;
  [key: string]: unknown;
};

export type TemplatesCreateBody = {
  tenant_id?: string | number;
  bot_id?: string | number;
  business_account_id?: string | number;
  name: string;
  language: string;
  category: 'marketing' | 'utility' | 'authentication';
  parameter_format?: 'positional' | 'named';
  components: Record<string, unknown>[];
};

export type TemplatesSyncBody = {
  tenant_id?: string | number;
  bot_id?: string | number;
  business_account_id?: string | number;
};

export type TemplatesSyncAnswer = {
  bot_id: string;
  business_account_id: string;
  synced_at: string;
  [key: string]: unknown;
};

export type TenantItem = {
  id: string;
  extends?: string;
  routes: Record<string, unknown>[];
  suspended?: boolean;
  [key: string]: unknown;
};

export type TenantsCreateBody = {
  id: string | number;
  /** The id of a profile, from which it takes what it does not say itself. */
  extends?: string | number;
  /** The first is the fallback. Left out, the languages of "messages" in the order written. */
  languages?: string | string[];
  messages?: Record<
    string,
    Record<
      string,
      | string
      | number
      | {
          text: string | number;
          format?: 'plain' | 'markdown';
          buttons?: Button[][];
          list?: {
            label?: string | number;
            items: {
              label: string | number;
              value: string | number;
              description?: string | number;
              section?: string | number;
            }[];
          };
          attachments?: {
            kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
            url?: string;
            upload?: boolean;
            data?: string;
            id?: string | number;
            name?: string | number;
            mime_type?: string;
          }[];
          mentions?:
            | boolean
            | {
                users?: (string | number)[];
                roles?: (string | number)[];
                everyone?: boolean;
              };
        }
    > | null
  >;
  /** The first that matches runs. A tenant's come before its profile's. */
  routes?: RouteDocument[];
  fallback_template?: {
    name: string;
    language:
      | string
      | {
          code: string;
          [key: string]: unknown;
        };
    parameters?: (string | number)[] | Record<string, string | number>;
    components?: Record<string, unknown>[];
  };
  /** How long state lasts after a write that sets no time of its own. Left out or 0, it is kept. */
  state_ttl_seconds?: number;
  /** Whether what is said in conversations is kept. Left out, it is. */
  transcripts?: boolean;
  /** Where contacts and closed tickets are sent. */
  crm?: {
    /** Keeps contacts and closed tickets in HubSpot. */
    hubspot?: {
      /** A service key, or the access token of a private app. */
      token:
        | string
        | {
            keep: true;
          };
      /** Left out, https://api.hubapi.com. */
      base_url?: string;
      /** The id of the pipeline that closed tickets are logged in. */
      pipeline?: string | number;
      /** The id of their status in that pipeline. */
      stage?: string | number;
      /** More properties for every ticket, such as those that the account requires. */
      ticket_fields?: Record<string, string | number>;
      /** For all replicas together. */
      requests_per_second?: number;
      /** For one call. */
      timeout_ms?: number;
    };
    /** Posts them to any other system, signed. */
    webhooks?: {
      /** Deliveries that are waiting follow it when "url" changes. */
      name: string | number;
      url: string;
      secret:
        | string
        | {
            keep: true;
          };
      /** Requests are signed with this one too, until "overlap_until". */
      previous_secret?:
        | string
        | {
            keep: true;
          };
      /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
      overlap_until?: string;
      /** Left out, all of them. */
      events?: 'contact.updated' | 'ticket.closed' | ('contact.updated' | 'ticket.closed')[];
      /** For one call. */
      timeout_ms?: number;
    }[];
    /** Templates for the fields of every write of a contact. Left out, "firstname" and "phone". */
    contact?: Record<string, string | number>;
    /** For each delivery. Left out, it is tried for about 18 hours. */
    retry?: {
      attempts?: number;
      initial_delay_ms?: number;
      max_delay_ms?: number;
      max_wait_ms?: number;
    };
  };
  /** The server and model that "openai" routes use. */
  openai?: {
    /** Left out, the server at "base_url" is called with no key. */
    api_key?:
      | string
      | {
          keep: true;
        };
    /** What comes before /chat/completions. Left out, https://api.openai.com/v1. */
    base_url?: string;
    /** As the server names it. */
    model: string | number;
    /** Left out, max_completion_tokens for OpenAI and openai.azure.com, and max_tokens for any other server. */
    output_limit_field?: 'max_completion_tokens' | 'max_tokens';
    /** How many tokens the tenant lets itself use. */
    budget?: {
      /** Tokens in a UTC day. */
      per_day?: number;
      /** Tokens in a UTC month. */
      per_month?: number;
    };
  };
  /** Replaces the built-in words by which users stop and resume broadcasts. */
  opt_out?: {
    /** Each of these, as a whole message, stops broadcasts. [] turns that off. */
    stop?: (string | number)[];
    /** Each of these, as a whole message, resumes them. */
    start?: (string | number)[];
  };
  /** How support tickets are handled. */
  support?: {
    /** Where agents answer. Left out, they answer by API. */
    chat?: {
      /** One of the tenant's Telegram or Discord bots. */
      bot: string | number;
      /** A Telegram group or a Discord channel. */
      chat_id: string | number;
      /** One topic of a Telegram forum. */
      thread_id?: string | number;
      /** The guild of a Discord channel. A bot with "guilds" needs it. */
      guild_id?: string | number;
    };
    /** A ticket on which nothing happens for this long is closed. Left out, a day. */
    idle_timeout_seconds?: number;
  };
  /** How many turns in a row a conversation may take with a machine. 0 sets no limit. */
  loop_guard?: number;
  /** Copies of its events are published on the exchange relevo.observed. */
  observed?: boolean;
  limits?: {
    inbound?: {
      per_second?: number;
      per_day?: number;
      per_month?: number;
    };
    outbound?: {
      per_second?: number;
      per_day?: number;
      per_month?: number;
    };
    /** For "openai" routes, whatever "openai.budget" says. */
    tokens?: {
      /** Tokens in a UTC day. */
      per_day?: number;
      /** Tokens in a UTC month. */
      per_month?: number;
    };
  };
  retention?: {
    history_days?: number;
    dead_letters_days?: number;
    conversations_days?: number;
    /** How long transcripts are kept, if shorter than the installation's period. */
    transcripts_days?: number;
  };
  /** Texts that are delivered with each event, and open to templates as {{vars.name}}. */
  vars?: Record<string, string | number | boolean>;
  /** For its handler to read through the API. One that an edit leaves out stays, unless the edit prunes. */
  secrets?: Record<
    string,
    | string
    | number
    | {
        keep: true;
      }
  >;
  /** Its work waits. Left out of an edit, it stays as it is. */
  suspended?: boolean;
};

export type TenantsReplaceBody = {
  id?: string | number;
  /** The id of a profile, from which it takes what it does not say itself. */
  extends?: string | number;
  /** The first is the fallback. Left out, the languages of "messages" in the order written. */
  languages?: string | string[];
  messages?: Record<
    string,
    Record<
      string,
      | string
      | number
      | {
          text: string | number;
          format?: 'plain' | 'markdown';
          buttons?: Button[][];
          list?: {
            label?: string | number;
            items: {
              label: string | number;
              value: string | number;
              description?: string | number;
              section?: string | number;
            }[];
          };
          attachments?: {
            kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
            url?: string;
            upload?: boolean;
            data?: string;
            id?: string | number;
            name?: string | number;
            mime_type?: string;
          }[];
          mentions?:
            | boolean
            | {
                users?: (string | number)[];
                roles?: (string | number)[];
                everyone?: boolean;
              };
        }
    > | null
  >;
  /** The first that matches runs. A tenant's come before its profile's. */
  routes?: RouteDocument[];
  fallback_template?: {
    name: string;
    language:
      | string
      | {
          code: string;
          [key: string]: unknown;
        };
    parameters?: (string | number)[] | Record<string, string | number>;
    components?: Record<string, unknown>[];
  };
  /** How long state lasts after a write that sets no time of its own. Left out or 0, it is kept. */
  state_ttl_seconds?: number;
  /** Whether what is said in conversations is kept. Left out, it is. */
  transcripts?: boolean;
  /** Where contacts and closed tickets are sent. */
  crm?: {
    /** Keeps contacts and closed tickets in HubSpot. */
    hubspot?: {
      /** A service key, or the access token of a private app. */
      token:
        | string
        | {
            keep: true;
          };
      /** Left out, https://api.hubapi.com. */
      base_url?: string;
      /** The id of the pipeline that closed tickets are logged in. */
      pipeline?: string | number;
      /** The id of their status in that pipeline. */
      stage?: string | number;
      /** More properties for every ticket, such as those that the account requires. */
      ticket_fields?: Record<string, string | number>;
      /** For all replicas together. */
      requests_per_second?: number;
      /** For one call. */
      timeout_ms?: number;
    };
    /** Posts them to any other system, signed. */
    webhooks?: {
      /** Deliveries that are waiting follow it when "url" changes. */
      name: string | number;
      url: string;
      secret:
        | string
        | {
            keep: true;
          };
      /** Requests are signed with this one too, until "overlap_until". */
      previous_secret?:
        | string
        | {
            keep: true;
          };
      /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
      overlap_until?: string;
      /** Left out, all of them. */
      events?: 'contact.updated' | 'ticket.closed' | ('contact.updated' | 'ticket.closed')[];
      /** For one call. */
      timeout_ms?: number;
    }[];
    /** Templates for the fields of every write of a contact. Left out, "firstname" and "phone". */
    contact?: Record<string, string | number>;
    /** For each delivery. Left out, it is tried for about 18 hours. */
    retry?: {
      attempts?: number;
      initial_delay_ms?: number;
      max_delay_ms?: number;
      max_wait_ms?: number;
    };
  };
  /** The server and model that "openai" routes use. */
  openai?: {
    /** Left out, the server at "base_url" is called with no key. */
    api_key?:
      | string
      | {
          keep: true;
        };
    /** What comes before /chat/completions. Left out, https://api.openai.com/v1. */
    base_url?: string;
    /** As the server names it. */
    model: string | number;
    /** Left out, max_completion_tokens for OpenAI and openai.azure.com, and max_tokens for any other server. */
    output_limit_field?: 'max_completion_tokens' | 'max_tokens';
    /** How many tokens the tenant lets itself use. */
    budget?: {
      /** Tokens in a UTC day. */
      per_day?: number;
      /** Tokens in a UTC month. */
      per_month?: number;
    };
  };
  /** Replaces the built-in words by which users stop and resume broadcasts. */
  opt_out?: {
    /** Each of these, as a whole message, stops broadcasts. [] turns that off. */
    stop?: (string | number)[];
    /** Each of these, as a whole message, resumes them. */
    start?: (string | number)[];
  };
  /** How support tickets are handled. */
  support?: {
    /** Where agents answer. Left out, they answer by API. */
    chat?: {
      /** One of the tenant's Telegram or Discord bots. */
      bot: string | number;
      /** A Telegram group or a Discord channel. */
      chat_id: string | number;
      /** One topic of a Telegram forum. */
      thread_id?: string | number;
      /** The guild of a Discord channel. A bot with "guilds" needs it. */
      guild_id?: string | number;
    };
    /** A ticket on which nothing happens for this long is closed. Left out, a day. */
    idle_timeout_seconds?: number;
  };
  /** How many turns in a row a conversation may take with a machine. 0 sets no limit. */
  loop_guard?: number;
  /** Copies of its events are published on the exchange relevo.observed. */
  observed?: boolean;
  limits?: {
    inbound?: {
      per_second?: number;
      per_day?: number;
      per_month?: number;
    };
    outbound?: {
      per_second?: number;
      per_day?: number;
      per_month?: number;
    };
    /** For "openai" routes, whatever "openai.budget" says. */
    tokens?: {
      /** Tokens in a UTC day. */
      per_day?: number;
      /** Tokens in a UTC month. */
      per_month?: number;
    };
  };
  retention?: {
    history_days?: number;
    dead_letters_days?: number;
    conversations_days?: number;
    /** How long transcripts are kept, if shorter than the installation's period. */
    transcripts_days?: number;
  };
  /** Texts that are delivered with each event, and open to templates as {{vars.name}}. */
  vars?: Record<string, string | number | boolean>;
  /** For its handler to read through the API. One that an edit leaves out stays, unless the edit prunes. */
  secrets?: Record<
    string,
    | string
    | number
    | {
        keep: true;
      }
  >;
  /** Its work waits. Left out of an edit, it stays as it is. */
  suspended?: boolean;
};

export type TenantsListSecretsItem = {
  name: string;
};

export type TenantsGetSecretAnswer = {
  name: string;
  value: string;
};

export type TenantsSetSecretBody = {
  value: string | number;
};

export type BotItem = {
  id: string;
  channel: string;
  /** The owner. Left out of a key's view of a shared bot. */
  tenant?: string;
  /** Marks a key's view of a bot that serves other tenants too. */
  shared?: true;
  [key: string]: unknown;
};

export type BotsCheckAnswer = {
  bot_id: string;
  channel: string;
  status: string;
  findings: {
    status: string;
    subject: string;
    detail: string;
    fix?: string;
    [key: string]: unknown;
  }[];
  [key: string]: unknown;
};

export type BotsCreateBody =
  | {
      channel: 'telegram';
      id: string | number;
      tenant: string | number;
      group_conversations?: 'per_user' | 'shared';
      limits?: {
        per_second?: number;
        per_chat_per_second?: number;
        per_group_per_minute?: number;
      };
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
      on_unknown_outcome?: 'resend' | 'dead_letter';
      api_root?: string;
      token:
        | string
        | {
            keep: true;
          };
      mode?: 'webhook' | 'polling';
      webhook_secret?:
        | string
        | number
        | {
            keep: true;
          };
      /** Accepted too, until "overlap_until". */
      previous_webhook_secret?:
        | string
        | number
        | {
            keep: true;
          };
      /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
      overlap_until?: string;
    }
  | {
      channel: 'discord';
      id: string | number;
      tenant: string | number;
      group_conversations?: 'per_user' | 'shared';
      limits?: {
        per_second?: number;
        per_chat_per_second?: number;
        per_group_per_minute?: number;
      };
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
      on_unknown_outcome?: 'resend' | 'dead_letter';
      api_root?: string;
      application_id: string | number;
      public_key: string;
      token:
        | string
        | number
        | {
            keep: true;
          };
      gateway?: boolean;
      intents?:
        | 'guilds'
        | 'guild_members'
        | 'guild_moderation'
        | 'guild_expressions'
        | 'guild_integrations'
        | 'guild_webhooks'
        | 'guild_invites'
        | 'guild_voice_states'
        | 'guild_presences'
        | 'guild_messages'
        | 'guild_message_reactions'
        | 'guild_message_typing'
        | 'direct_messages'
        | 'direct_message_reactions'
        | 'direct_message_typing'
        | 'message_content'
        | 'guild_scheduled_events'
        | 'auto_moderation_configuration'
        | 'auto_moderation_execution'
        | 'guild_message_polls'
        | 'direct_message_polls'
        | (
            | 'guilds'
            | 'guild_members'
            | 'guild_moderation'
            | 'guild_expressions'
            | 'guild_integrations'
            | 'guild_webhooks'
            | 'guild_invites'
            | 'guild_voice_states'
            | 'guild_presences'
            | 'guild_messages'
            | 'guild_message_reactions'
            | 'guild_message_typing'
            | 'direct_messages'
            | 'direct_message_reactions'
            | 'direct_message_typing'
            | 'message_content'
            | 'guild_scheduled_events'
            | 'auto_moderation_configuration'
            | 'auto_moderation_execution'
            | 'guild_message_polls'
            | 'direct_message_polls'
          )[];
      shards?: number;
      commands?: {
        name: string | number;
        type?: 'slash' | 'user' | 'message';
        description?: string | number;
        options?: {
          name: string | number;
          description: string | number;
          type?:
            | 'string'
            | 'integer'
            | 'boolean'
            | 'user'
            | 'channel'
            | 'role'
            | 'mentionable'
            | 'number'
            | 'attachment';
          required?: boolean;
          choices?: (
            | string
            | number
            | {
                name: string | number;
                value: string | number;
              }
          )[];
          autocomplete?:
            | boolean
            | (
                | string
                | number
                | {
                    name: string | number;
                    value: string | number;
                  }
              )[];
        }[];
        ephemeral?: boolean;
        modal?: {
          title: string | number;
          fields: {
            id: string | number;
            label: string | number;
            style?: 'short' | 'paragraph';
            required?: boolean;
            placeholder?: string | number;
            max_length?: number;
          }[];
        };
        subcommands?: {
          name: string | number;
          description: string | number;
          options?: {
            name: string | number;
            description: string | number;
            type?:
              | 'string'
              | 'integer'
              | 'boolean'
              | 'user'
              | 'channel'
              | 'role'
              | 'mentionable'
              | 'number'
              | 'attachment';
            required?: boolean;
            choices?: (
              | string
              | number
              | {
                  name: string | number;
                  value: string | number;
                }
            )[];
            autocomplete?:
              | boolean
              | (
                  | string
                  | number
                  | {
                      name: string | number;
                      value: string | number;
                    }
                )[];
          }[];
          ephemeral?: boolean;
          modal?: {
            title: string | number;
            fields: {
              id: string | number;
              label: string | number;
              style?: 'short' | 'paragraph';
              required?: boolean;
              placeholder?: string | number;
              max_length?: number;
            }[];
          };
        }[];
        guilds?: (string | number)[];
        default_member_permissions?: string | number;
      }[];
      guilds?: Record<string, string | number>;
      fallback_tenant?: string | number;
    }
  | {
      channel: 'whatsapp';
      id: string | number;
      tenant: string | number;
      group_conversations?: 'per_user' | 'shared';
      limits?: {
        per_second?: number;
        per_chat_per_second?: number;
        per_group_per_minute?: number;
      };
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
      on_unknown_outcome?: 'resend' | 'dead_letter';
      api_root?: string;
      app_secret:
        | string
        | number
        | {
            keep: true;
          };
      /** Accepted too, until "overlap_until". */
      previous_app_secret?:
        | string
        | number
        | {
            keep: true;
          };
      /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
      overlap_until?: string;
      verify_token:
        | string
        | number
        | {
            keep: true;
          };
      graph_version?: string;
      window?: 'track' | 'ignore';
      numbers?: {
        phone_number_id: string | number;
        business_account_id?: string | number;
        access_token:
          | string
          | number
          | {
              keep: true;
            };
        tenant?: string | number;
      }[];
    };

export type BotsReplaceBody =
  | {
      channel: 'telegram';
      id?: string | number;
      tenant: string | number;
      group_conversations?: 'per_user' | 'shared';
      limits?: {
        per_second?: number;
        per_chat_per_second?: number;
        per_group_per_minute?: number;
      };
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
      on_unknown_outcome?: 'resend' | 'dead_letter';
      api_root?: string;
      token:
        | string
        | {
            keep: true;
          };
      mode?: 'webhook' | 'polling';
      webhook_secret?:
        | string
        | number
        | {
            keep: true;
          };
      /** Accepted too, until "overlap_until". */
      previous_webhook_secret?:
        | string
        | number
        | {
            keep: true;
          };
      /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
      overlap_until?: string;
    }
  | {
      channel: 'discord';
      id?: string | number;
      tenant: string | number;
      group_conversations?: 'per_user' | 'shared';
      limits?: {
        per_second?: number;
        per_chat_per_second?: number;
        per_group_per_minute?: number;
      };
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
      on_unknown_outcome?: 'resend' | 'dead_letter';
      api_root?: string;
      application_id: string | number;
      public_key: string;
      token:
        | string
        | number
        | {
            keep: true;
          };
      gateway?: boolean;
      intents?:
        | 'guilds'
        | 'guild_members'
        | 'guild_moderation'
        | 'guild_expressions'
        | 'guild_integrations'
        | 'guild_webhooks'
        | 'guild_invites'
        | 'guild_voice_states'
        | 'guild_presences'
        | 'guild_messages'
        | 'guild_message_reactions'
        | 'guild_message_typing'
        | 'direct_messages'
        | 'direct_message_reactions'
        | 'direct_message_typing'
        | 'message_content'
        | 'guild_scheduled_events'
        | 'auto_moderation_configuration'
        | 'auto_moderation_execution'
        | 'guild_message_polls'
        | 'direct_message_polls'
        | (
            | 'guilds'
            | 'guild_members'
            | 'guild_moderation'
            | 'guild_expressions'
            | 'guild_integrations'
            | 'guild_webhooks'
            | 'guild_invites'
            | 'guild_voice_states'
            | 'guild_presences'
            | 'guild_messages'
            | 'guild_message_reactions'
            | 'guild_message_typing'
            | 'direct_messages'
            | 'direct_message_reactions'
            | 'direct_message_typing'
            | 'message_content'
            | 'guild_scheduled_events'
            | 'auto_moderation_configuration'
            | 'auto_moderation_execution'
            | 'guild_message_polls'
            | 'direct_message_polls'
          )[];
      shards?: number;
      commands?: {
        name: string | number;
        type?: 'slash' | 'user' | 'message';
        description?: string | number;
        options?: {
          name: string | number;
          description: string | number;
          type?:
            | 'string'
            | 'integer'
            | 'boolean'
            | 'user'
            | 'channel'
            | 'role'
            | 'mentionable'
            | 'number'
            | 'attachment';
          required?: boolean;
          choices?: (
            | string
            | number
            | {
                name: string | number;
                value: string | number;
              }
          )[];
          autocomplete?:
            | boolean
            | (
                | string
                | number
                | {
                    name: string | number;
                    value: string | number;
                  }
              )[];
        }[];
        ephemeral?: boolean;
        modal?: {
          title: string | number;
          fields: {
            id: string | number;
            label: string | number;
            style?: 'short' | 'paragraph';
            required?: boolean;
            placeholder?: string | number;
            max_length?: number;
          }[];
        };
        subcommands?: {
          name: string | number;
          description: string | number;
          options?: {
            name: string | number;
            description: string | number;
            type?:
              | 'string'
              | 'integer'
              | 'boolean'
              | 'user'
              | 'channel'
              | 'role'
              | 'mentionable'
              | 'number'
              | 'attachment';
            required?: boolean;
            choices?: (
              | string
              | number
              | {
                  name: string | number;
                  value: string | number;
                }
            )[];
            autocomplete?:
              | boolean
              | (
                  | string
                  | number
                  | {
                      name: string | number;
                      value: string | number;
                    }
                )[];
          }[];
          ephemeral?: boolean;
          modal?: {
            title: string | number;
            fields: {
              id: string | number;
              label: string | number;
              style?: 'short' | 'paragraph';
              required?: boolean;
              placeholder?: string | number;
              max_length?: number;
            }[];
          };
        }[];
        guilds?: (string | number)[];
        default_member_permissions?: string | number;
      }[];
      guilds?: Record<string, string | number>;
      fallback_tenant?: string | number;
    }
  | {
      channel: 'whatsapp';
      id?: string | number;
      tenant: string | number;
      group_conversations?: 'per_user' | 'shared';
      limits?: {
        per_second?: number;
        per_chat_per_second?: number;
        per_group_per_minute?: number;
      };
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
      on_unknown_outcome?: 'resend' | 'dead_letter';
      api_root?: string;
      app_secret:
        | string
        | number
        | {
            keep: true;
          };
      /** Accepted too, until "overlap_until". */
      previous_app_secret?:
        | string
        | number
        | {
            keep: true;
          };
      /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
      overlap_until?: string;
      verify_token:
        | string
        | number
        | {
            keep: true;
          };
      graph_version?: string;
      window?: 'track' | 'ignore';
      numbers?: {
        phone_number_id: string | number;
        business_account_id?: string | number;
        access_token:
          | string
          | number
          | {
              keep: true;
            };
        tenant?: string | number;
      }[];
    };

export type BotsAttachGuildBody = {
  tenant_id?: string | number;
};

export type BotsAttachNumberBody = {
  tenant_id?: string | number;
  access_token: string | number;
  business_account_id?: string | number;
};

export type ConfigurationApplyBody = {
  tenants?: TenantsCreateBody[];
  bots?: BotsCreateBody[];
  profiles?: {
    id: string | number;
    /** The first is the fallback. Left out, the languages of "messages" in the order written. */
    languages?: string | string[];
    messages?: Record<
      string,
      Record<
        string,
        | string
        | number
        | {
            text: string | number;
            format?: 'plain' | 'markdown';
            buttons?: Button[][];
            list?: {
              label?: string | number;
              items: {
                label: string | number;
                value: string | number;
                description?: string | number;
                section?: string | number;
              }[];
            };
            attachments?: {
              kind?: 'image' | 'video' | 'animation' | 'audio' | 'voice' | 'sticker' | 'document';
              url?: string;
              upload?: boolean;
              data?: string;
              id?: string | number;
              name?: string | number;
              mime_type?: string;
            }[];
            mentions?:
              | boolean
              | {
                  users?: (string | number)[];
                  roles?: (string | number)[];
                  everyone?: boolean;
                };
          }
      > | null
    >;
    /** The first that matches runs. A tenant's come before its profile's. */
    routes?: RouteDocument[];
    fallback_template?: {
      name: string;
      language:
        | string
        | {
            code: string;
            [key: string]: unknown;
          };
      parameters?: (string | number)[] | Record<string, string | number>;
      components?: Record<string, unknown>[];
    };
    /** How long state lasts after a write that sets no time of its own. Left out or 0, it is kept. */
    state_ttl_seconds?: number;
    /** Whether what is said in conversations is kept. Left out, it is. */
    transcripts?: boolean;
    /** Where contacts and closed tickets are sent. */
    crm?: {
      /** Keeps contacts and closed tickets in HubSpot. */
      hubspot?: {
        /** A service key, or the access token of a private app. */
        token:
          | string
          | {
              keep: true;
            };
        /** Left out, https://api.hubapi.com. */
        base_url?: string;
        /** The id of the pipeline that closed tickets are logged in. */
        pipeline?: string | number;
        /** The id of their status in that pipeline. */
        stage?: string | number;
        /** More properties for every ticket, such as those that the account requires. */
        ticket_fields?: Record<string, string | number>;
        /** For all replicas together. */
        requests_per_second?: number;
        /** For one call. */
        timeout_ms?: number;
      };
      /** Posts them to any other system, signed. */
      webhooks?: {
        /** Deliveries that are waiting follow it when "url" changes. */
        name: string | number;
        url: string;
        secret:
          | string
          | {
              keep: true;
            };
        /** Requests are signed with this one too, until "overlap_until". */
        previous_secret?:
          | string
          | {
              keep: true;
            };
        /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
        overlap_until?: string;
        /** Left out, all of them. */
        events?: 'contact.updated' | 'ticket.closed' | ('contact.updated' | 'ticket.closed')[];
        /** For one call. */
        timeout_ms?: number;
      }[];
      /** Templates for the fields of every write of a contact. Left out, "firstname" and "phone". */
      contact?: Record<string, string | number>;
      /** For each delivery. Left out, it is tried for about 18 hours. */
      retry?: {
        attempts?: number;
        initial_delay_ms?: number;
        max_delay_ms?: number;
        max_wait_ms?: number;
      };
    };
    /** The server and model that "openai" routes use. */
    openai?: {
      /** Left out, the server at "base_url" is called with no key. */
      api_key?:
        | string
        | {
            keep: true;
          };
      /** What comes before /chat/completions. Left out, https://api.openai.com/v1. */
      base_url?: string;
      /** As the server names it. */
      model: string | number;
      /** Left out, max_completion_tokens for OpenAI and openai.azure.com, and max_tokens for any other server. */
      output_limit_field?: 'max_completion_tokens' | 'max_tokens';
      /** How many tokens the tenant lets itself use. */
      budget?: {
        /** Tokens in a UTC day. */
        per_day?: number;
        /** Tokens in a UTC month. */
        per_month?: number;
      };
    };
    /** Replaces the built-in words by which users stop and resume broadcasts. */
    opt_out?: {
      /** Each of these, as a whole message, stops broadcasts. [] turns that off. */
      stop?: (string | number)[];
      /** Each of these, as a whole message, resumes them. */
      start?: (string | number)[];
    };
    /** How support tickets are handled. */
    support?: {
      /** Where agents answer. Left out, they answer by API. */
      chat?: {
        /** One of the tenant's Telegram or Discord bots. */
        bot: string | number;
        /** A Telegram group or a Discord channel. */
        chat_id: string | number;
        /** One topic of a Telegram forum. */
        thread_id?: string | number;
        /** The guild of a Discord channel. A bot with "guilds" needs it. */
        guild_id?: string | number;
      };
      /** A ticket on which nothing happens for this long is closed. Left out, a day. */
      idle_timeout_seconds?: number;
    };
    /** How many turns in a row a conversation may take with a machine. 0 sets no limit. */
    loop_guard?: number;
    /** Copies of its events are published on the exchange relevo.observed. */
    observed?: boolean;
    limits?: {
      inbound?: {
        per_second?: number;
        per_day?: number;
        per_month?: number;
      };
      outbound?: {
        per_second?: number;
        per_day?: number;
        per_month?: number;
      };
      /** For "openai" routes, whatever "openai.budget" says. */
      tokens?: {
        /** Tokens in a UTC day. */
        per_day?: number;
        /** Tokens in a UTC month. */
        per_month?: number;
      };
    };
    retention?: {
      history_days?: number;
      dead_letters_days?: number;
      conversations_days?: number;
      /** How long transcripts are kept, if shorter than the installation's period. */
      transcripts_days?: number;
    };
    /** Texts that are delivered with each event, and open to templates as {{vars.name}}. */
    vars?: Record<string, string | number | boolean>;
  }[];
  handlers?: {
    id: string | number;
    url: string;
    secret:
      | string
      | {
          keep: true;
        };
    /** Requests are signed with this one too, until "overlap_until". */
    previous_secret?:
      | string
      | {
          keep: true;
        };
    /** When the previous secret stops being valid, such as 2027-01-31T12:00:00Z. */
    overlap_until?: string;
    timeout_ms?: number;
    /** Left out, typing shows while the handler works. */
    typing?: boolean;
    /** Who may name it in routes of their own. Left out, every tenant. A profile always may. */
    tenants?: (string | number)[];
  }[];
  /** Queues for the operator's workers, which tenants share. */
  queues?: {
    id: string | number;
    /** Conversations in the queue or with its workers at once, over all tenants. Left out, 64. */
    concurrency?: number;
    /** How long an event may take, in the queue and with a worker. Left out, a minute. */
    timeout_ms?: number;
    /** Who may name it in routes of their own. Left out, every tenant. A profile always may. */
    tenants?: (string | number)[];
  }[];
  version?: number;
  $schema?: string;
};

export type ConfigurationExportAnswer = {
  version: number;
  tenants: {
    id: string;
    [key: string]: unknown;
  }[];
  bots: {
    id: string;
    [key: string]: unknown;
  }[];
  profiles: {
    id: string;
    [key: string]: unknown;
  }[];
  handlers: {
    id: string;
    [key: string]: unknown;
  }[];
  queues: {
    id: string;
    [key: string]: unknown;
  }[];
};

export type ConfigurationSchemaAnswer = {
  $schema: string;
  [key: string]: unknown;
};

export type ConfigurationListVersionsItem = {
  version: number;
  at: string;
  actor: {
    kind: string;
    key_id?: string;
    key_name?: string;
    address?: string;
    [key: string]: unknown;
  };
  rollback: boolean;
  changes: {
    kind: 'tenant' | 'bot' | 'profile' | 'handler' | 'queue';
    id: string;
    action: 'created' | 'updated' | 'removed' | 'unchanged';
    fields?: {
      path: (string | number)[];
      action: 'added' | 'changed' | 'removed';
      secret?: true;
      before?: unknown;
      after?: unknown;
    }[];
  }[];
};

export type KeysCreateBody = {
  tenant_id?: string | number;
  name?: string;
  scopes?:
    | 'read'
    | 'send'
    | 'support'
    | 'secrets'
    | 'manage'
    | ('read' | 'send' | 'support' | 'secrets' | 'manage')[];
  expires_at?: string;
};

export type KeysCreateAnswer = {
  id: string;
  tenant_id: string;
  name: string | null;
  scopes: ('read' | 'send' | 'support' | 'secrets' | 'manage')[];
  hint: string;
  created_at: string;
  expires_at: string | null;
  revoked_at: string | null;
  key: string;
};

export type KeyItem = {
  id: string;
  tenant_id: string;
  name: string | null;
  scopes: ('read' | 'send' | 'support' | 'secrets' | 'manage')[];
  hint: string;
  created_at: string;
  expires_at: string | null;
  revoked_at: string | null;
};

export type SessionGetAnswer = {
  tenant_id: string | null;
  key_name: string | null;
  scopes: ('read' | 'send' | 'support' | 'secrets' | 'manage')[];
  expires_at: string | null;
  public_url: string | null;
  jaeger_url: string | null;
  has_playground: boolean;
};

export type SecretsStatusAnswer = {
  current: string;
  complete: boolean;
  in_use: {
    key: string;
    setting: string | null;
    data_keys: number;
  }[];
  old_keys: {
    key: string;
    setting: string;
    can_be_dropped: boolean;
  }[];
};

export type SecretsRotateAnswer = {
  current: string;
  complete: boolean;
  in_use: {
    key: string;
    setting: string | null;
    data_keys: number;
  }[];
  old_keys: {
    key: string;
    setting: string;
    can_be_dropped: boolean;
  }[];
  rewrapped_data_keys: number;
};

export type StatusGetAnswer = {
  at: string;
  /** Whose figures these are. Null for all tenants together */
  tenant_id: string | null;
  stages: {
    ingest: StageStatus;
    router: StageStatus;
    sender: StageStatus;
  };
  /** From an event's arrival until a reply is sent, over the last minute */
  reply_p95_ms: number | null;
  dead_letters: number | null;
  /** The worst first, and at most 100 */
  problems: StatusProblem[];
  problems_total: number;
  /** What could not be learned in full: `ingest`, `router`, `sender`, `dead_letters` or `queues` */
  unknown: string[];
  /** For the operator alone, whatever the tenant */
  installation: {
    services: {
      name: string;
      /** `up`, `down`, `unknown`, or `unused` for an ingest that no bot needs */
      status: string;
      replicas: number;
    }[];
    queues: {
      name: string;
      /** Each is a batch */
      messages: number;
    }[];
    outboxes: {
      service: string;
      parcels: number;
      oldest_seconds: number;
    }[];
  } | null;
};

export type StatusHistoryAnswer = {
  tenant_id: string | null;
  step_seconds: number;
  /** Oldest first. A step that nothing recorded is left out */
  points: StatusPoint[];
  /** False while Redis, which keeps the earlier points, is away */
  complete: boolean;
};

export type UsageItem = {
  tenant_id: string;
  day: string;
  channel: string;
  inbound: number;
  outbound: number;
  inbound_refused: number;
  outbound_refused: number;
};

export type PrivacyExportUserBody = {
  bot_id: string | number;
  user_id: string | number;
  former_bot?: boolean;
};

export type PrivacyEraseUserAnswer = {
  id: string;
  tenant_id: string;
  kind: string;
  status: string;
  waiting_for: string[];
  round: number;
  services: {
    name: string;
    reported: boolean;
    erased: number;
  }[];
  created_at: string;
  completed_at: string | null;
};

export type PrivacyEraseTenantBody = {
  confirm: string | number;
};

export type AuditItem = {
  version: 1;
  id: string;
  at: string;
  actor: {
    kind: string;
    key_id?: string;
    key_name?: string;
    address?: string;
    [key: string]: unknown;
  };
  tenant_id: string | null;
  action: string;
  target: string | null;
  details?: Record<string, unknown>;
  [key: string]: unknown;
};

export type PlaygroundGetAnswer = {
  /** The tenant whose bots are answered by the playground's handler. */
  tenant_id: string;
  bots: {
    id: string;
    channel: 'telegram' | 'discord' | 'whatsapp';
    tenant_id: string;
  }[];
  handler: 'healthy' | 'slow' | 'failing' | 'refusing' | 'down';
  platforms: 'healthy' | 'throttling' | 'failing';
  /** The latest, as the simulator has seen it so far. */
  burst: {
    bot_id: string;
    total: number;
    /** Messages that Relevo has acknowledged. */
    sent: number;
    /** Second deliveries that it has acknowledged. */
    duplicates: number;
    /** Webhooks that the platform gave up. */
    failed: number;
    /** Messages whose `#` and number have come back in a reply. */
    answered: number;
    /** Replies to a message that already had one. */
    repeated: number;
    /** First replies that came after the reply to a later message. */
    out_of_order: number;
    /** Replies that quote no number. */
    other_replies: number;
    /** The bot's requests that the platform refused as too many meanwhile. */
    throttled: number;
    /** From the start to the latest answer. */
    elapsed_ms: number;
  } | null;
};

export type PlaygroundChatAnswer = {
  chat_id: string;
  messages: {
    id: number;
    kind: 'said' | 'pressed' | 'reply';
    /** For a press, the button's label. */
    text: string;
    buttons: {
      label: string;
      value?: string;
      url?: string;
    }[][];
    attachments: {
      kind: string;
      name?: string;
    }[];
    /** How the platform fared in delivering it to Relevo. Null for a reply. */
    webhook: 'pending' | 'accepted' | 'failed' | null;
    edited: boolean;
    at: string;
  }[];
};

export type PlaygroundSayBody = {
  bot_id: string | number;
  user_id: string;
  name?: string;
  language?: string;
  text: string;
};

export type PlaygroundSayAnswer = {
  id: number;
  kind: 'said' | 'pressed' | 'reply';
  /** For a press, the button's label. */
  text: string;
  buttons: {
    label: string;
    value?: string;
    url?: string;
  }[][];
  attachments: {
    kind: string;
    name?: string;
  }[];
  /** How the platform fared in delivering it to Relevo. Null for a reply. */
  webhook: 'pending' | 'accepted' | 'failed' | null;
  edited: boolean;
  at: string;
};

export type PlaygroundPressBody = {
  bot_id: string | number;
  user_id: string;
  name?: string;
  language?: string;
  /** The `id` of the message that has the button. */
  message_id: number;
  value: string;
};

export type PlaygroundBurstBody = {
  bot_id: string | number;
  users: number;
  messages_per_user: number;
  /** The platform delivers each webhook twice. */
  duplicate?: boolean;
};

export type PlaygroundBurstAnswer = {
  bot_id: string;
  total: number;
  /** Messages that Relevo has acknowledged. */
  sent: number;
  /** Second deliveries that it has acknowledged. */
  duplicates: number;
  /** Webhooks that the platform gave up. */
  failed: number;
  /** Messages whose `#` and number have come back in a reply. */
  answered: number;
  /** Replies to a message that already had one. */
  repeated: number;
  /** First replies that came after the reply to a later message. */
  out_of_order: number;
  /** Replies that quote no number. */
  other_replies: number;
  /** The bot's requests that the platform refused as too many meanwhile. */
  throttled: number;
  /** From the start to the latest answer. */
  elapsed_ms: number;
};

export type PlaygroundSetHandlerBody = {
  mode: 'healthy' | 'slow' | 'failing' | 'refusing' | 'down';
};

export type PlaygroundSetPlatformsBody = {
  mode: 'healthy' | 'throttling' | 'failing';
};

export type HealthAliveAnswer = {
  alive: boolean;
};

export type HealthReadyAnswer = {
  ready: boolean;
  draining: boolean;
  checks: Record<string, boolean>;
  [key: string]: unknown;
};
