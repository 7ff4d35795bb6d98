PRAGMA application_id = 1952539252;
PRAGMA user_version = 1;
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
INSERT INTO turns VALUES(1,'done',6,'done',1798566722345,1798566722751,'f043e76f-5e2d-8372-b051-e9a82b6ff78c','28fe5a75-3dd1-4829-8c42-970c24f2b761',1798566722899,'{"key":"done","digest":"nohWJZzCJ9fzsFYGmMv39MWWeIrKlZRceK0_TmiPdck","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttd90hbkcuarl7qn"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 80117cd4-cb19-48cc-ab1b-7e9833764158","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"done","attempt":1,"seq":1,"revision":6,"createdAt":1798566722345,"isAttemptUsed":true,"textPrint":"j47z_DFV_tUy8DcHws9Ojd","permit":{"nonce":"a4ceac68-f35e-4e10-be1a-114c634f66e2","providerId":"chrome-c17ee0d3","documentId":"fd40bf2e-4759-42fc-8245-9d0b527e2839","baseline":null},"sentAt":1798566722751,"pressed":true,"userMessageId":"28fe5a75-3dd1-4829-8c42-970c24f2b761","conversationId":"f043e76f-5e2d-8372-b051-e9a82b6ff78c","conversationUrl":"https://chatgpt.com/c/f043e76f-5e2d-8372-b051-e9a82b6ff78c","confirmedAt":1798566722898,"endedAt":1798566722899,"lastActivityAt":1798566722899}');
INSERT INTO turns VALUES(2,'failed',6,'failed',1798566722920,1798566723358,'746b89ed-19d3-8353-8054-c0f7fbbcf5d7','392ee630-e78a-43a0-9492-0c15ba3ebbe0',1798566723470,'{"key":"failed","digest":"MuuNfhrjOHH2Pa5jLVAjlZl2F7_aFnRu0S3MF9xAX7k","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"tt0fky5hhororesh"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask f471df23-2e0c-49f5-8921-b897e8527a65","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"failed","attempt":1,"seq":2,"revision":6,"createdAt":1798566722920,"isAttemptUsed":true,"textPrint":"mU96TRjGKPOSXwvU3SneTA","permit":{"nonce":"fcd228b7-bcd0-46c8-ab10-3f604e356ba6","providerId":"chrome-c17ee0d3","documentId":"e3567d0e-c7b7-4442-a460-fcbc44d3a9ed","baseline":null},"sentAt":1798566723358,"pressed":true,"userMessageId":"392ee630-e78a-43a0-9492-0c15ba3ebbe0","conversationId":"746b89ed-19d3-8353-8054-c0f7fbbcf5d7","conversationUrl":"https://chatgpt.com/c/746b89ed-19d3-8353-8054-c0f7fbbcf5d7","confirmedAt":1798566723469,"error":{"code":"turn_failed","message":"ChatGPT said: Error in message stream","fix":"`tabtether recheck KEY` reads it again. To ask again, use a new key.","retryable":false},"endedAt":1798566723470,"lastActivityAt":1798566723454}');
INSERT INTO turns VALUES(3,'capped',5,'failed',1798566723478,1798566723754,NULL,'71294077-dc29-495c-9e96-05b6b23d8fb9',1798566723828,'{"key":"capped","digest":"l6y9RHv1uMmlGxTQv4z6qZu0LhQSCwjnc5-IBhJtA6U","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"tt4yescc62exf2yr","model":"6.2"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 95ae8cee-2b69-42aa-8b21-fd35590b4209","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"failed","attempt":1,"seq":3,"revision":5,"createdAt":1798566723478,"isAttemptUsed":true,"textPrint":"w50TYEhCL7Su7EDRCFOmyl","permit":{"nonce":"59379083-817a-42a5-b46f-50f5e48b1104","providerId":"chrome-c17ee0d3","documentId":"bc030980-988b-479c-9a61-7505627d3af3","baseline":null},"sentAt":1798566723754,"pressed":true,"userMessageId":"71294077-dc29-495c-9e96-05b6b23d8fb9","error":{"code":"usage_cap","message":"ChatGPT said: You''ve hit your usage limit.","fix":"Once the cause has gone, run `tabtether recheck KEY`, or ask under a new key.","retryable":false},"endedAt":1798566723828,"lastActivityAt":1798566723823}');
INSERT INTO turns VALUES(4,'limited',5,'failed',1798566723835,1798566724165,NULL,'d52354e3-456d-4a08-a326-34e69fc8cd57',1798566724244,'{"key":"limited","digest":"j8aaEIzEt5uYGy2BfKCRPGR_FZAbM4WwTN0rF911VOI","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttkvcyz4twxggy9u","model":"6"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 015956bf-4ddb-4678-98ee-787919732044","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"failed","attempt":1,"seq":4,"revision":5,"createdAt":1798566723835,"isAttemptUsed":true,"textPrint":"wTVb0lpVDv3-UA1SS5Nh1f","permit":{"nonce":"686711ee-9e0d-482a-86a9-dcb7a58b7a51","providerId":"chrome-c17ee0d3","documentId":"5a64c9be-59e1-46e1-bd33-5480bcf20ffc","baseline":null},"sentAt":1798566724165,"pressed":true,"userMessageId":"d52354e3-456d-4a08-a326-34e69fc8cd57","error":{"code":"rate_limit","message":"ChatGPT said: Too many requests","fix":"Once the cause has gone, run `tabtether recheck KEY`, or ask under a new key.","retryable":false},"endedAt":1798566724244,"lastActivityAt":1798566724240}');
INSERT INTO turns VALUES(5,'cancelled',1,'not_sent',1798566724250,NULL,NULL,NULL,1798566724403,'{"key":"cancelled","digest":"2D6yQxE37yFKeHDEiDXmPHh3I2COj-ipf7cqqYk10tY","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttp1q8ni82twbyjy"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask a858201a-5594-4cc9-9b2b-bbc9ed269461","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"not_sent","attempt":1,"seq":5,"revision":1,"createdAt":1798566724250,"error":{"code":"cancelled","message":"The turn was cancelled before Send was pressed.","fix":"`tabtether retry KEY` queues it again.","retryable":false},"endedAt":1798566724403}');
INSERT INTO turns VALUES(6,'queued',0,'queued',1798566724257,NULL,NULL,NULL,NULL,'{"key":"queued","digest":"l8Cp6ueAqQnMTtcHdPXB_drF4GtRz9U_W1PMmV4I_o4","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttmanx6jn3mvjkd4"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 00446adb-f741-4b75-b7e6-cda5db516a73","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"queued","attempt":1,"seq":6,"revision":0,"createdAt":1798566724257}');
INSERT INTO turns VALUES(7,'upload',0,'queued',1798566724385,NULL,NULL,NULL,NULL,'{"key":"upload","digest":"JdGd1IIwpVFArpWEC0ye4a9XIreEWkI-KjBQASkvk1o","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[{"name":"chart.png","mimeType":"image/png","size":70,"digest":"6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0"}],"marker":"tte09l46b4lwv736"},"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask bda52650-fe8b-4240-8172-d511a4d4177a","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"queued","attempt":1,"seq":7,"revision":0,"createdAt":1798566724385}');
INSERT INTO turns VALUES(8,'follow-up',0,'queued',1798566724392,NULL,NULL,NULL,NULL,'{"key":"follow-up","digest":"SpcRbqZuijwRFE7Q3C1gOsufJVi53bQgQGlAW5a2Qyg","request":{"origin":"ask","mode":"send","clientId":"default","draft":"wait","priority":0,"files":[],"marker":"ttg8glhptcqcltom","after":"done"},"owner":{"account":"chrome-c17ee0d3","providerId":"chrome-c17ee0d3"},"state":"queued","attempt":1,"seq":8,"revision":0,"createdAt":1798566724392}');
CREATE TABLE counts (state TEXT PRIMARY KEY, turns INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO counts VALUES('done',1);
INSERT INTO counts VALUES('failed',3);
INSERT INTO counts VALUES('generating',0);
INSERT INTO counts VALUES('not_sent',1);
INSERT INTO counts VALUES('queued',3);
INSERT INTO counts VALUES('sending',0);
CREATE TABLE texts (seq INTEGER NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (seq, kind));
INSERT INTO texts VALUES(1,'prompt','"How is Tokyo written?"');
INSERT INTO texts VALUES(1,'answer','{"markdown":"Tokyo is **東京**.\n\n- one\n- two","messageId":"20ad004e-f8f5-4b7f-a51a-118500531f09","model":"gpt-6","source":"stream"}');
INSERT INTO texts VALUES(2,'prompt','"Break off"');
INSERT INTO texts VALUES(3,'prompt','"Meet the cap"');
INSERT INTO texts VALUES(4,'prompt','"Meet the rate limit"');
INSERT INTO texts VALUES(5,'prompt','"Never mind"');
INSERT INTO texts VALUES(6,'prompt','"Wait for the limit"');
INSERT INTO texts VALUES(7,'prompt','"Read these\n\n### File: notes.txt\n```\n1 | Sales rose by a third.\n```"');
INSERT INTO texts VALUES(8,'prompt','"And Kyoto?"');
CREATE TABLE file_uses (digest TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (digest, seq)) WITHOUT ROWID;
INSERT INTO file_uses VALUES('6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0',7);
CREATE TABLE events (cursor INTEGER PRIMARY KEY, seq INTEGER, event TEXT NOT NULL);
INSERT INTO events VALUES(1,1,'{"at":"2026-12-29T17:52:02.349Z","type":"queued","key":"done","attemptId":"1.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(2,1,'{"at":"2026-12-29T17:52:02.705Z","type":"sending","key":"done","attemptId":"1.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3"}}');
INSERT INTO events VALUES(3,1,'{"at":"2026-12-29T17:52:02.751Z","type":"armed","key":"done","attemptId":"1.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3","baseline":null}}');
INSERT INTO events VALUES(4,1,'{"at":"2026-12-29T17:52:02.813Z","type":"pressed","key":"done","attemptId":"1.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(5,1,'{"at":"2026-12-29T17:52:02.899Z","type":"generating","key":"done","attemptId":"1.1","state":"generating","detail":{"link":"marker","source":"stream","userMessageId":"28fe5a75-3dd1-4829-8c42-970c24f2b761","conversationId":"f043e76f-5e2d-8372-b051-e9a82b6ff78c"}}');
INSERT INTO events VALUES(6,1,'{"at":"2026-12-29T17:52:02.902Z","type":"done","key":"done","attemptId":"1.1","state":"done","detail":{"source":"stream","model":"gpt-6","lossy":false,"length":29}}');
INSERT INTO events VALUES(7,2,'{"at":"2026-12-29T17:52:02.920Z","type":"queued","key":"failed","attemptId":"2.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(8,2,'{"at":"2026-12-29T17:52:03.283Z","type":"sending","key":"failed","attemptId":"2.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3"}}');
INSERT INTO events VALUES(9,2,'{"at":"2026-12-29T17:52:03.358Z","type":"armed","key":"failed","attemptId":"2.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3","baseline":null}}');
INSERT INTO events VALUES(10,2,'{"at":"2026-12-29T17:52:03.407Z","type":"pressed","key":"failed","attemptId":"2.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(11,2,'{"at":"2026-12-29T17:52:03.470Z","type":"generating","key":"failed","attemptId":"2.1","state":"generating","detail":{"link":"marker","source":"stream","userMessageId":"392ee630-e78a-43a0-9492-0c15ba3ebbe0","conversationId":"746b89ed-19d3-8353-8054-c0f7fbbcf5d7"}}');
INSERT INTO events VALUES(12,2,'{"at":"2026-12-29T17:52:03.470Z","type":"failed","key":"failed","attemptId":"2.1","state":"failed","detail":{"code":"turn_failed"}}');
INSERT INTO events VALUES(13,3,'{"at":"2026-12-29T17:52:03.478Z","type":"queued","key":"capped","attemptId":"3.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(14,3,'{"at":"2026-12-29T17:52:03.669Z","type":"sending","key":"capped","attemptId":"3.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3"}}');
INSERT INTO events VALUES(15,3,'{"at":"2026-12-29T17:52:03.754Z","type":"armed","key":"capped","attemptId":"3.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3","baseline":null}}');
INSERT INTO events VALUES(16,3,'{"at":"2026-12-29T17:52:03.780Z","type":"pressed","key":"capped","attemptId":"3.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(17,3,'{"at":"2026-12-29T17:52:03.829Z","type":"failed","key":"capped","attemptId":"3.1","state":"failed","detail":{"code":"usage_cap"}}');
INSERT INTO events VALUES(18,NULL,'{"at":"2026-12-29T17:52:03.829Z","type":"limited","detail":{"account":"chrome-c17ee0d3","code":"usage_cap","model":"6.2","until":"2026-12-29T18:52:03.829Z"}}');
INSERT INTO events VALUES(19,4,'{"at":"2026-12-29T17:52:03.836Z","type":"queued","key":"limited","attemptId":"4.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(20,4,'{"at":"2026-12-29T17:52:04.080Z","type":"sending","key":"limited","attemptId":"4.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3"}}');
INSERT INTO events VALUES(21,4,'{"at":"2026-12-29T17:52:04.165Z","type":"armed","key":"limited","attemptId":"4.1","state":"sending","detail":{"providerId":"chrome-c17ee0d3","baseline":null}}');
INSERT INTO events VALUES(22,4,'{"at":"2026-12-29T17:52:04.203Z","type":"pressed","key":"limited","attemptId":"4.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(23,4,'{"at":"2026-12-29T17:52:04.244Z","type":"failed","key":"limited","attemptId":"4.1","state":"failed","detail":{"code":"rate_limit"}}');
INSERT INTO events VALUES(24,NULL,'{"at":"2026-12-29T17:52:04.245Z","type":"limited","detail":{"account":"chrome-c17ee0d3","code":"rate_limit","model":"6","until":"2026-12-29T18:52:04.244Z"}}');
INSERT INTO events VALUES(25,5,'{"at":"2026-12-29T17:52:04.250Z","type":"queued","key":"cancelled","attemptId":"5.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(26,6,'{"at":"2026-12-29T17:52:04.257Z","type":"queued","key":"queued","attemptId":"6.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(27,7,'{"at":"2026-12-29T17:52:04.386Z","type":"queued","key":"upload","attemptId":"7.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(28,8,'{"at":"2026-12-29T17:52:04.392Z","type":"queued","key":"follow-up","attemptId":"8.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(29,5,'{"at":"2026-12-29T17:52:04.403Z","type":"not_sent","key":"cancelled","attemptId":"5.1","state":"not_sent","detail":{"code":"cancelled"}}');
CREATE TABLE entries (
    shelf TEXT NOT NULL,
    name TEXT NOT NULL,
    written_at INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (shelf, name)
  ) WITHOUT ROWID;
INSERT INTO entries VALUES('drafts','new j47z_DFV_tUy8DcHws9Ojd',1798566722704,'[]');
INSERT INTO entries VALUES('drafts','new mU96TRjGKPOSXwvU3SneTA',1798566723283,'[]');
INSERT INTO entries VALUES('drafts','new w50TYEhCL7Su7EDRCFOmyl',1798566723669,'[]');
INSERT INTO entries VALUES('drafts','new wTVb0lpVDv3-UA1SS5Nh1f',1798566724080,'[]');
INSERT INTO entries VALUES('paces','chrome-c17ee0d3',1798566724245,'{"lastPressAt":1798566724165,"caps":[["6.2",{"until":1798570323829,"error":{"code":"usage_cap","message":"ChatGPT said: You''ve hit your usage limit.","fix":"Wait for the limit to reset, or choose another model.","retryable":true}}]],"rateLimit":{"until":1798570324244,"error":{"code":"rate_limit","message":"ChatGPT said: Too many requests","fix":"Wait: sending resumes by itself. Raise pacing.minGapMs if it recurs.","retryable":true}}}');
INSERT INTO entries VALUES('providers','chrome-c17ee0d3',1798566724449,'{"id":"chrome-c17ee0d3","generation":1,"browserProduct":"Chrome/156.0.0.0","build":"0.1.0","capabilities":["ensure","close","observe","read","list_chats","watch","prepare","dispatch","withdraw","stop","diagnose","find_marker"],"leftAt":1798566724449}');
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
