-- A journal as format 1 wrote it, from a run on the simulator. It never changes: later formats must open it.
BEGIN TRANSACTION;
CREATE TABLE counts (state TEXT PRIMARY KEY, turns INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "counts" VALUES('done',1);
INSERT INTO "counts" VALUES('generating',0);
INSERT INTO "counts" VALUES('not_sent',1);
INSERT INTO "counts" VALUES('queued',1);
INSERT INTO "counts" VALUES('sending',0);
INSERT INTO "counts" VALUES('unknown',1);
CREATE TABLE entries (
    shelf TEXT NOT NULL,
    name TEXT NOT NULL,
    written_at INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (shelf, name)
  ) WITHOUT ROWID;
INSERT INTO "entries" VALUES('consumers','reader',1798230681500,'2');
INSERT INTO "entries" VALUES('drafts','new H83OdYgzvozviHyt6PhLGk',1798230680467,'[]');
INSERT INTO "entries" VALUES('drafts','new Mjd8d_EICgcSnAR2tekpI6',1798230682822,'[]');
INSERT INTO "entries" VALUES('paces','chrome-e66f71d5',1798230683020,'{"lastPressAt":1798230683020}');
INSERT INTO "entries" VALUES('providers','chrome-e66f71d5',1798230686934,'{"id":"chrome-e66f71d5","generation":1,"browserProduct":"Chrome/156.0.0.0","build":"0.1.0","capabilities":["ensure","close","observe","read","list_chats","watch","prepare","dispatch","withdraw","stop","diagnose","find_marker"],"leftAt":1798230686934}');
INSERT INTO "entries" VALUES('switches','paused',1798230686849,'true');
CREATE TABLE events (cursor INTEGER PRIMARY KEY, seq INTEGER, event TEXT NOT NULL);
INSERT INTO "events" VALUES(1,1,'{"at":"2026-12-25T20:31:19.163Z","type":"queued","key":"answered","attemptId":"1.1","state":"queued","detail":{}}');
INSERT INTO "events" VALUES(2,1,'{"at":"2026-12-25T20:31:20.468Z","type":"sending","key":"answered","attemptId":"1.1","state":"sending","detail":{"providerId":"chrome-e66f71d5"}}');
INSERT INTO "events" VALUES(3,1,'{"at":"2026-12-25T20:31:20.883Z","type":"armed","key":"answered","attemptId":"1.1","state":"sending","detail":{"providerId":"chrome-e66f71d5","baseline":null}}');
INSERT INTO "events" VALUES(4,1,'{"at":"2026-12-25T20:31:21.118Z","type":"pressed","key":"answered","attemptId":"1.1","state":"sending","detail":{}}');
INSERT INTO "events" VALUES(5,1,'{"at":"2026-12-25T20:31:21.480Z","type":"generating","key":"answered","attemptId":"1.1","state":"generating","detail":{"link":"marker","source":"stream","userMessageId":"7ee1b7ee-5f58-45e4-b7b5-0036c4456156","conversationId":"dacdfb6a-fc4e-83dc-ba54-51d75009e172"}}');
INSERT INTO "events" VALUES(6,1,'{"at":"2026-12-25T20:31:21.486Z","type":"done","key":"answered","attemptId":"1.1","state":"done","detail":{"source":"stream","model":"gpt-6","lossy":false,"length":13}}');
INSERT INTO "events" VALUES(7,2,'{"at":"2026-12-25T20:31:21.505Z","type":"queued","key":"unheard","attemptId":"2.1","state":"queued","detail":{}}');
INSERT INTO "events" VALUES(8,2,'{"at":"2026-12-25T20:31:22.822Z","type":"sending","key":"unheard","attemptId":"2.1","state":"sending","detail":{"providerId":"chrome-e66f71d5"}}');
INSERT INTO "events" VALUES(9,2,'{"at":"2026-12-25T20:31:23.020Z","type":"armed","key":"unheard","attemptId":"2.1","state":"sending","detail":{"providerId":"chrome-e66f71d5","baseline":null}}');
INSERT INTO "events" VALUES(10,2,'{"at":"2026-12-25T20:31:23.115Z","type":"pressed","key":"unheard","attemptId":"2.1","state":"sending","detail":{}}');
INSERT INTO "events" VALUES(11,2,'{"at":"2026-12-25T20:31:24.194Z","type":"reread","key":"unheard","attemptId":"2.1","state":"sending","detail":{"fresh":true,"found":"stalled"}}');
INSERT INTO "events" VALUES(12,2,'{"at":"2026-12-25T20:31:26.835Z","type":"unknown","key":"unheard","attemptId":"2.1","state":"unknown","detail":{"searched":true}}');
INSERT INTO "events" VALUES(13,NULL,'{"at":"2026-12-25T20:31:26.849Z","type":"paused","detail":{}}');
INSERT INTO "events" VALUES(14,3,'{"at":"2026-12-25T20:31:26.853Z","type":"queued","key":"held","attemptId":"3.1","state":"queued","detail":{}}');
INSERT INTO "events" VALUES(15,4,'{"at":"2026-12-25T20:31:26.859Z","type":"not_sent","key":"unseen","attemptId":"4.1","state":"not_sent","detail":{"code":"key_unseen"}}');
CREATE TABLE file_uses (digest TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (digest, seq)) WITHOUT ROWID;
CREATE TABLE texts (seq INTEGER NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (seq, kind));
INSERT INTO "texts" VALUES(1,'prompt','"Hello"');
INSERT INTO "texts" VALUES(1,'answer','{"markdown":"Hello, *you*.","messageId":"ac5b7ffa-f7e5-4d25-80a0-62ab61b7d315","model":"gpt-6","source":"stream"}');
INSERT INTO "texts" VALUES(2,'prompt','"Anyone?"');
INSERT INTO "texts" VALUES(3,'prompt','"Later"');
CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    state TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    sent_at INTEGER,
    conversation_id TEXT,
    user_message_id TEXT,
    prunable_since INTEGER,
    record TEXT NOT NULL
  );
INSERT INTO "turns" VALUES(1,'answered',6,'done',1798230679162,1798230680883,'dacdfb6a-fc4e-83dc-ba54-51d75009e172','7ee1b7ee-5f58-45e4-b7b5-0036c4456156',1798230681485,'{"key":"answered","digest":"wOF_aj0sBxBjdWGynx17bICr2SOnh9RP3DP5UhM0VTI","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttnx2tu3nm86wu6m"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask a3962cd9-eb4b-44eb-8c4e-4b69905afeb0","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-e66f71d5","providerId":"chrome-e66f71d5"},"state":"done","attempt":1,"seq":1,"revision":6,"createdAt":1798230679162,"isAttemptUsed":true,"textPrint":"H83OdYgzvozviHyt6PhLGk","permit":{"nonce":"f5357a99-51cc-42f4-a926-dec61b4bd0f6","providerId":"chrome-e66f71d5","documentId":"5a3259d8-4c0f-4d7c-a014-2f0af2d2f343","baseline":null},"sentAt":1798230680883,"pressed":true,"userMessageId":"7ee1b7ee-5f58-45e4-b7b5-0036c4456156","conversationId":"dacdfb6a-fc4e-83dc-ba54-51d75009e172","conversationUrl":"https://chatgpt.com/c/dacdfb6a-fc4e-83dc-ba54-51d75009e172","confirmedAt":1798230681480,"endedAt":1798230681485,"lastActivityAt":1798230681485}');
INSERT INTO "turns" VALUES(2,'unheard',5,'unknown',1798230681505,1798230683020,NULL,'00dc10a4-823c-41ec-a10a-857539afbea0',NULL,'{"key":"unheard","digest":"8xCuUlitP_Ju-iz9UBvGvcA9Vk0jKD5hZ8ZwmvyzEMU","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttgmxtubts444yj7"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 9b993084-e644-4bae-a068-a1b7f60136c9","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-e66f71d5","providerId":"chrome-e66f71d5"},"state":"unknown","attempt":1,"seq":2,"revision":5,"createdAt":1798230681505,"isAttemptUsed":true,"textPrint":"Mjd8d_EICgcSnAR2tekpI6","permit":{"nonce":"5ff5335a-7785-4da5-93ce-c9f1a4b5914c","providerId":"chrome-e66f71d5","documentId":"568ca5fc-4e0c-4aae-b8cb-01f827ebc246","baseline":null},"sentAt":1798230683020,"pressed":true,"userMessageId":"00dc10a4-823c-41ec-a10a-857539afbea0","searches":1,"error":{"code":"delivery_unknown","message":"Send may have been pressed, but its message was not found.","fix":"Do not resend. Run `tabtether recheck KEY`, or look yourself and run `tabtether resolve KEY`.","retryable":false},"endedAt":1798230686835}');
INSERT INTO "turns" VALUES(3,'held',0,'queued',1798230686853,NULL,NULL,NULL,NULL,'{"key":"held","digest":"aJeJpwmdo7H8du2B7i8vYh-_eoRqrnTLKVpzuqvw-Ik","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttbpf7xiyv149nor"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 25bc65fd-cc05-4e11-a43c-a0f095ccf883","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-e66f71d5","providerId":"chrome-e66f71d5"},"state":"queued","attempt":1,"seq":3,"revision":0,"createdAt":1798230686853}');
INSERT INTO "turns" VALUES(4,'unseen',0,'not_sent',1798230686859,NULL,NULL,NULL,1798230686859,'{"key":"unseen","digest":"","request":{"origin":"ask","clientId":"default","mode":"send","draft":"wait","priority":0,"files":[]},"state":"not_sent","attempt":1,"error":{"code":"key_unseen","message":"No request with this key had reached the broker.","fix":"Check the key. To send under it, repeat the request, then run `tabtether retry KEY`.","retryable":false},"endedAt":1798230686859,"seq":4,"revision":0,"createdAt":1798230686859}');
CREATE INDEX turns_by_state ON turns (state);
CREATE INDEX turns_by_conversation ON turns (conversation_id, sent_at) WHERE conversation_id IS NOT NULL;
CREATE INDEX turns_by_message ON turns (user_message_id) WHERE user_message_id IS NOT NULL;
CREATE INDEX turns_to_prune ON turns (prunable_since) WHERE prunable_since IS NOT NULL;
CREATE TRIGGER count_new AFTER INSERT ON turns BEGIN
    INSERT INTO counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET turns = turns + 1;
  END;
CREATE TRIGGER count_moved AFTER UPDATE OF state ON turns WHEN old.state <> new.state BEGIN
    UPDATE counts SET turns = turns - 1 WHERE state = old.state;
    INSERT INTO counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET turns = turns + 1;
  END;
CREATE INDEX events_by_turn ON events (seq) WHERE seq IS NOT NULL;
COMMIT;
PRAGMA application_id = 1952539252;
PRAGMA user_version = 1;
