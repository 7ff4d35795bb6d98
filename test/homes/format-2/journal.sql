PRAGMA application_id = 1952539252;
PRAGMA user_version = 2;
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
INSERT INTO turns VALUES(1,'done',6,'done',1798566727231,1798566727661,'6ed1f363-445a-8365-8037-c3e6e739e6c2','53531c5d-2248-43cb-806e-ae39170f1af4',1798566727818,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 3c091be0-db9d-43cd-9290-1a9959378328","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"tt2xbqte60ijlvza","clientId":"default","draft":"wait","priority":0},"conversationId":"6ed1f363-445a-8365-8037-c3e6e739e6c2","conversationUrl":"https://chatgpt.com/c/6ed1f363-445a-8365-8037-c3e6e739e6c2","attempt":1,"key":"done","digest":"nohWJZzCJ9fzsFYGmMv39MWWeIrKlZRceK0_TmiPdck","state":"done","seq":1,"revision":6,"createdAt":1798566727231,"textPrint":"fxLnvoFYidhSZHCjD4jIF1","isAttemptUsed":true,"permit":{"nonce":"0961681d-8e8f-4927-9f5b-c008d1baddd3","providerId":"chrome-632a8f70","documentId":"aa394ce8-d059-47d9-bf09-40a4d1c8b370","baseline":null,"loadedAt":1798566727252},"sentAt":1798566727661,"pressed":true,"userMessageId":"53531c5d-2248-43cb-806e-ae39170f1af4","confirmedAt":1798566727817,"endedAt":1798566727818,"lastActivityAt":1798566727818}');
INSERT INTO turns VALUES(2,'failed',6,'failed',1798566727834,1798566728314,'6a58a799-a670-83e8-90be-d8fbf004585a','cf1389da-c0ef-4883-a61a-b0e205ced2d1',1798566728443,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask e6a4498f-b95a-4c06-adb4-ab4e1b0d1090","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"ttwde495y1dzg6tj","clientId":"default","draft":"wait","priority":0},"conversationId":"6a58a799-a670-83e8-90be-d8fbf004585a","conversationUrl":"https://chatgpt.com/c/6a58a799-a670-83e8-90be-d8fbf004585a","attempt":1,"key":"failed","digest":"MuuNfhrjOHH2Pa5jLVAjlZl2F7_aFnRu0S3MF9xAX7k","state":"failed","seq":2,"revision":6,"createdAt":1798566727834,"textPrint":"WzwHv-RtlGFqKrdCuzUiWX","isAttemptUsed":true,"permit":{"nonce":"bda6b615-9d03-4e08-918e-f457bf157d97","providerId":"chrome-632a8f70","documentId":"e6bed3ad-51f4-4ab8-bdef-71f388cd0961","baseline":null,"loadedAt":1798566727868},"sentAt":1798566728314,"pressed":true,"userMessageId":"cf1389da-c0ef-4883-a61a-b0e205ced2d1","confirmedAt":1798566728439,"error":{"code":"turn_failed","message":"ChatGPT said: Error in message stream","fix":"`tabtether recheck KEY` reads it again. To ask again, use a new key.","retryable":false},"endedAt":1798566728443,"lastActivityAt":1798566728398}');
INSERT INTO turns VALUES(3,'capped',5,'failed',1798566728456,1798566728875,NULL,'ff0fdae4-930f-4bbb-a9fc-c97bd84f886d',1798566728991,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask c0adb503-ba33-4fe0-b5d4-ac5c7559c814","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"ttslyx65savzsnjg","clientId":"default","draft":"wait","priority":0,"model":"6.2"},"attempt":1,"key":"capped","digest":"l6y9RHv1uMmlGxTQv4z6qZu0LhQSCwjnc5-IBhJtA6U","state":"failed","seq":3,"revision":5,"createdAt":1798566728456,"textPrint":"ZPnPs-4MPIYbI1fy32yAWT","isAttemptUsed":true,"permit":{"nonce":"55e9ae8d-ef85-4318-a743-61afabfb30c8","providerId":"chrome-632a8f70","documentId":"ccc4b4ac-605a-4c39-bb55-a707bfb3c7bb","baseline":null,"loadedAt":1798566728469},"sentAt":1798566728875,"pressed":true,"userMessageId":"ff0fdae4-930f-4bbb-a9fc-c97bd84f886d","refused":true,"error":{"code":"usage_cap","message":"ChatGPT said: You''ve hit your usage limit.","fix":"Once the cause has gone, run `tabtether recheck KEY`, or ask under a new key.","retryable":false},"endedAt":1798566728991,"lastActivityAt":1798566728985}');
INSERT INTO turns VALUES(4,'limited',5,'failed',1798566729008,1798566729386,NULL,'86a86ffd-bd39-4abd-aee6-a0660eb932f4',1798566729500,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 75759b5d-11d5-4944-8192-97aea865c166","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"tt2rp8oal3f0ld5k","clientId":"default","draft":"wait","priority":0,"model":"6"},"attempt":1,"key":"limited","digest":"j8aaEIzEt5uYGy2BfKCRPGR_FZAbM4WwTN0rF911VOI","state":"failed","seq":4,"revision":5,"createdAt":1798566729008,"textPrint":"AUPnhB7LYTq8kn6Rez7mNR","isAttemptUsed":true,"permit":{"nonce":"a2d82a4e-cc1c-4b59-ad9f-b566d49d09a9","providerId":"chrome-632a8f70","documentId":"ed320a79-9c52-456d-af19-c0850a559b85","baseline":null,"loadedAt":1798566729028},"sentAt":1798566729386,"pressed":true,"userMessageId":"86a86ffd-bd39-4abd-aee6-a0660eb932f4","refused":true,"error":{"code":"rate_limit","message":"ChatGPT said: Too many requests","fix":"Once the cause has gone, run `tabtether recheck KEY`, or ask under a new key.","retryable":false},"endedAt":1798566729500,"lastActivityAt":1798566729494}');
INSERT INTO turns VALUES(5,'cancelled',1,'not_sent',1798566729513,NULL,NULL,NULL,1798566729744,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 814b98a0-3460-4887-9cc0-ac163c720776","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"ttrrlf27w6whiusi","clientId":"default","draft":"wait","priority":0},"attempt":1,"key":"cancelled","digest":"2D6yQxE37yFKeHDEiDXmPHh3I2COj-ipf7cqqYk10tY","state":"not_sent","seq":5,"revision":1,"createdAt":1798566729513,"error":{"code":"cancelled","message":"The turn was cancelled before Send was pressed.","fix":"`tabtether retry KEY` queues it again.","retryable":false},"endedAt":1798566729744}');
INSERT INTO turns VALUES(6,'queued',0,'queued',1798566729518,NULL,NULL,NULL,NULL,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 337ba844-ab73-42a0-8f49-e46616cde9b4","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"ttcge5by8ap3gy9j","clientId":"default","draft":"wait","priority":0},"attempt":1,"key":"queued","digest":"l8Cp6ueAqQnMTtcHdPXB_drF4GtRz9U_W1PMmV4I_o4","state":"queued","seq":6,"revision":0,"createdAt":1798566729518}');
INSERT INTO turns VALUES(7,'upload',0,'queued',1798566729718,NULL,NULL,NULL,NULL,'{"identity":{"namespace":"chatgpt.bootstrap","bootstrapKey":"ask 5b8e3993-85af-49d8-82ff-02834aeb477e","projectUrl":"https://chatgpt.com/"},"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[{"name":"chart.png","mimeType":"image/png","size":70,"digest":"6b7fa434f92a8b80aab02d9bf1a12e49ffcae424e4013a1c4f68b67e3d2bbcd0"}],"marker":"ttygbtlugwjgvgqu","clientId":"default","draft":"wait","priority":0},"attempt":1,"key":"upload","digest":"JdGd1IIwpVFArpWEC0ye4a9XIreEWkI-KjBQASkvk1o","state":"queued","seq":7,"revision":0,"createdAt":1798566729718}');
INSERT INTO turns VALUES(8,'follow-up',0,'queued',1798566729739,NULL,NULL,NULL,NULL,'{"owner":{"account":"chrome-632a8f70","providerId":"chrome-632a8f70"},"fingerprint":"46f7ff041739d59b","request":{"origin":"ask","mode":"send","files":[],"marker":"ttcf9rv5zsmph9b3","clientId":"default","draft":"wait","priority":0,"after":"done"},"attempt":1,"key":"follow-up","digest":"SpcRbqZuijwRFE7Q3C1gOsufJVi53bQgQGlAW5a2Qyg","state":"queued","seq":8,"revision":0,"createdAt":1798566729739}');
CREATE TABLE counts (state TEXT PRIMARY KEY, turns INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO counts VALUES('done',1);
INSERT INTO counts VALUES('failed',3);
INSERT INTO counts VALUES('generating',0);
INSERT INTO counts VALUES('not_sent',1);
INSERT INTO counts VALUES('queued',3);
INSERT INTO counts VALUES('sending',0);
CREATE TABLE texts (seq INTEGER NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (seq, kind));
INSERT INTO texts VALUES(1,'prompt','"How is Tokyo written?"');
INSERT INTO texts VALUES(1,'answer','{"markdown":"Tokyo is **東京**.\n\n- one\n- two","messageId":"ad7702c7-9900-47a6-b79c-4e67fef1d3bc","model":"gpt-6","source":"stream"}');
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
INSERT INTO events VALUES(1,1,'{"at":"2026-12-29T17:52:07.231Z","type":"queued","key":"done","attemptId":"1.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(2,1,'{"at":"2026-12-29T17:52:07.599Z","type":"sending","key":"done","attemptId":"1.1","state":"sending","detail":{"providerId":"chrome-632a8f70"}}');
INSERT INTO events VALUES(3,1,'{"at":"2026-12-29T17:52:07.662Z","type":"armed","key":"done","attemptId":"1.1","state":"sending","detail":{"providerId":"chrome-632a8f70","baseline":null}}');
INSERT INTO events VALUES(4,1,'{"at":"2026-12-29T17:52:07.713Z","type":"pressed","key":"done","attemptId":"1.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(5,1,'{"at":"2026-12-29T17:52:07.818Z","type":"generating","key":"done","attemptId":"1.1","state":"generating","detail":{"link":"marker","source":"stream","userMessageId":"53531c5d-2248-43cb-806e-ae39170f1af4","conversationId":"6ed1f363-445a-8365-8037-c3e6e739e6c2"}}');
INSERT INTO events VALUES(6,1,'{"at":"2026-12-29T17:52:07.819Z","type":"done","key":"done","attemptId":"1.1","state":"done","detail":{"source":"stream","model":"gpt-6","lossy":false,"length":29}}');
INSERT INTO events VALUES(7,2,'{"at":"2026-12-29T17:52:07.834Z","type":"queued","key":"failed","attemptId":"2.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(8,2,'{"at":"2026-12-29T17:52:08.246Z","type":"sending","key":"failed","attemptId":"2.1","state":"sending","detail":{"providerId":"chrome-632a8f70"}}');
INSERT INTO events VALUES(9,2,'{"at":"2026-12-29T17:52:08.314Z","type":"armed","key":"failed","attemptId":"2.1","state":"sending","detail":{"providerId":"chrome-632a8f70","baseline":null}}');
INSERT INTO events VALUES(10,2,'{"at":"2026-12-29T17:52:08.356Z","type":"pressed","key":"failed","attemptId":"2.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(11,2,'{"at":"2026-12-29T17:52:08.439Z","type":"generating","key":"failed","attemptId":"2.1","state":"generating","detail":{"link":"marker","source":"stream","userMessageId":"cf1389da-c0ef-4883-a61a-b0e205ced2d1","conversationId":"6a58a799-a670-83e8-90be-d8fbf004585a"}}');
INSERT INTO events VALUES(12,2,'{"at":"2026-12-29T17:52:08.444Z","type":"failed","key":"failed","attemptId":"2.1","state":"failed","detail":{"code":"turn_failed"}}');
INSERT INTO events VALUES(13,3,'{"at":"2026-12-29T17:52:08.456Z","type":"queued","key":"capped","attemptId":"3.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(14,3,'{"at":"2026-12-29T17:52:08.723Z","type":"sending","key":"capped","attemptId":"3.1","state":"sending","detail":{"providerId":"chrome-632a8f70"}}');
INSERT INTO events VALUES(15,3,'{"at":"2026-12-29T17:52:08.876Z","type":"armed","key":"capped","attemptId":"3.1","state":"sending","detail":{"providerId":"chrome-632a8f70","baseline":null}}');
INSERT INTO events VALUES(16,3,'{"at":"2026-12-29T17:52:08.917Z","type":"pressed","key":"capped","attemptId":"3.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(17,3,'{"at":"2026-12-29T17:52:08.991Z","type":"failed","key":"capped","attemptId":"3.1","state":"failed","detail":{"code":"usage_cap"}}');
INSERT INTO events VALUES(18,NULL,'{"at":"2026-12-29T17:52:08.992Z","type":"limited","detail":{"account":"chrome-632a8f70","code":"usage_cap","model":"6.2","until":"2026-12-29T18:52:08.992Z"}}');
INSERT INTO events VALUES(19,4,'{"at":"2026-12-29T17:52:09.011Z","type":"queued","key":"limited","attemptId":"4.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(20,4,'{"at":"2026-12-29T17:52:09.275Z","type":"sending","key":"limited","attemptId":"4.1","state":"sending","detail":{"providerId":"chrome-632a8f70"}}');
INSERT INTO events VALUES(21,4,'{"at":"2026-12-29T17:52:09.386Z","type":"armed","key":"limited","attemptId":"4.1","state":"sending","detail":{"providerId":"chrome-632a8f70","baseline":null}}');
INSERT INTO events VALUES(22,4,'{"at":"2026-12-29T17:52:09.436Z","type":"pressed","key":"limited","attemptId":"4.1","state":"sending","detail":{}}');
INSERT INTO events VALUES(23,4,'{"at":"2026-12-29T17:52:09.500Z","type":"failed","key":"limited","attemptId":"4.1","state":"failed","detail":{"code":"rate_limit"}}');
INSERT INTO events VALUES(24,NULL,'{"at":"2026-12-29T17:52:09.501Z","type":"limited","detail":{"account":"chrome-632a8f70","code":"rate_limit","model":"6","until":"2026-12-29T18:52:09.500Z"}}');
INSERT INTO events VALUES(25,5,'{"at":"2026-12-29T17:52:09.513Z","type":"queued","key":"cancelled","attemptId":"5.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(26,6,'{"at":"2026-12-29T17:52:09.518Z","type":"queued","key":"queued","attemptId":"6.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(27,7,'{"at":"2026-12-29T17:52:09.718Z","type":"queued","key":"upload","attemptId":"7.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(28,8,'{"at":"2026-12-29T17:52:09.739Z","type":"queued","key":"follow-up","attemptId":"8.1","state":"queued","detail":{}}');
INSERT INTO events VALUES(29,5,'{"at":"2026-12-29T17:52:09.744Z","type":"not_sent","key":"cancelled","attemptId":"5.1","state":"not_sent","detail":{"code":"cancelled"}}');
CREATE TABLE entries (
    shelf TEXT NOT NULL,
    name TEXT NOT NULL,
    written_at INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (shelf, name)
  ) WITHOUT ROWID;
INSERT INTO entries VALUES('drafts','new AUPnhB7LYTq8kn6Rez7mNR',1798566729274,'[]');
INSERT INTO entries VALUES('drafts','new WzwHv-RtlGFqKrdCuzUiWX',1798566728246,'[]');
INSERT INTO entries VALUES('drafts','new ZPnPs-4MPIYbI1fy32yAWT',1798566728723,'[]');
INSERT INTO entries VALUES('drafts','new fxLnvoFYidhSZHCjD4jIF1',1798566727596,'[]');
INSERT INTO entries VALUES('paces','chrome-632a8f70',1798566729501,'{"lastPressAt":1798566729386,"caps":[["6.2",{"since":1798566728992,"until":1798570328992,"count":1,"error":{"code":"usage_cap","message":"ChatGPT said: You''ve hit your usage limit.","fix":"Wait for the limit to reset, or choose another model. `tabtether resume` tries again now.","retryable":true},"providerId":"chrome-632a8f70","tabId":185892919}]],"rateLimit":{"since":1798566729500,"until":1798570329500,"count":1,"error":{"code":"rate_limit","message":"ChatGPT said: Too many requests","fix":"Sending resumes by itself, or now with `tabtether resume`. Raise pacing.minGapMs if it recurs.","retryable":true},"providerId":"chrome-632a8f70","tabId":185892920}}');
INSERT INTO entries VALUES('providers','chrome-632a8f70',1798566729814,'{"id":"chrome-632a8f70","leftAt":1798566729814,"generation":1,"browserProduct":"Chrome/156.0.0.0","build":"0.2.0","capabilities":["ensure","close","observe","read","list_chats","list_models","describe_chat","rename","archive","fetch_artifact","compare_witnesses","watch","prepare","dispatch","withdraw","stop","diagnose","find_marker","option:model","option:effort","option:work","option:tool","option:app","option:temporary"],"fingerprint":"46f7ff041739d59b","fingerprintAt":1798566727252}');
CREATE VIRTUAL TABLE search_turns USING fts5 (grams, content = '', contentless_delete = 1, tokenize = ascii);
DELETE FROM search_turns_data;
INSERT INTO search_turns_data VALUES(1,X'04812C');
INSERT INTO search_turns_data VALUES(10,X'00000002FF000001010202000201010101010000020201010202000002');
INSERT INTO search_turns_data VALUES(137438953473,X'0000023102306102020E02016902021803016C02020302016B02021F01016202021302017202021C03016502020701016401021E0104060E02016F01023003016E010202010165010604190801021102016102021E03016B02020902016402021B02016E01023F0303EFBC9F01021101016602040C0302016102021703016902020202016602022101016801022202016F01023303017701020501016901022401020F02016C02021903016502020402017301023502017401023C03017401020E01016B01022701040A0D02017901023803016F01020A01016C02021002016502021A03016402020501016E0102200201650102320203EFBC9F01024001016F01060B140401021602016602022003016602020B02016B01023703017901020902016E0102310301650104031902017701023401017201022901021402016502021D03016102020802016901023B03017401020D0101730104072001017401022602016501023E03016E01021002016F01023603016B01020802017401023D03016501020F02017701024603016F01021C0101770104061F02016F01024702017201023A03016901020C01017901022802016F0102390103E4BAAC01022D0403EFBC8A0102440703EFBC8A0102160103E69DB101022C0403E4BAAC0102430703EFBC8A0102150103EFBC8A01022B0403E69DB10102420703E4BAAC0102140403EFBC8A0102410703E69DB10102130703EFBC8E01021706018E01024503018D0104191803018E0104181803019F0104121A04060606060606060A06060B0606060608070606060606060906060606060A06060606060606080B06060606060706090606060607060606060606060606070606060606080808080808080808080808060707');
INSERT INTO search_turns_data VALUES(274877906945,X'0000013A02306103020F01021C02017003021703017003020302017404022903016504020E01016303020E0201610302160301700304020C0101640304060E0104071401016503040B0801060C050B02016403021A01022202016503021C01022403017403020801020902017403021D01022501016803021501021A02016503021F01022701016904021502016D04021E0301690404031002017404022003016504020501016C04021402016904021D03016D0404021001016D03021301021602016503021B01022303016503020701020802016904021F0301740404041001017003040D0502016503021903016403020502017003021803016503020401017204021B02016104022803017404020D0101740304090D01060A0B0602016504022103016404020602016803021E01022603016503020A01020B0409060606060606070B0C0909090909090606070606060607090909060707060606060606060C060609');
DELETE FROM search_turns_idx;
INSERT INTO search_turns_idx VALUES(1,X'',2);
INSERT INTO search_turns_idx VALUES(2,X'',2);
DELETE FROM search_turns_docsize;
INSERT INTO search_turns_docsize VALUES(1,X'46',1);
INSERT INTO search_turns_docsize VALUES(2,X'20',1);
INSERT INTO search_turns_docsize VALUES(3,X'1E',2);
INSERT INTO search_turns_docsize VALUES(4,X'28',2);
DELETE FROM search_turns_config;
INSERT INTO search_turns_config VALUES('automerge',8);
INSERT INTO search_turns_config VALUES('deletemerge',1);
INSERT INTO search_turns_config VALUES('version',4);
CREATE VIRTUAL TABLE search_pieces USING fts5 (grams, content = '', contentless_delete = 1, tokenize = ascii);
DELETE FROM search_pieces_data;
INSERT INTO search_pieces_data VALUES(1,X'');
INSERT INTO search_pieces_data VALUES(10,X'00000002FF000001000000');
DELETE FROM search_pieces_idx;
DELETE FROM search_pieces_docsize;
DELETE FROM search_pieces_config;
INSERT INTO search_pieces_config VALUES('automerge',8);
INSERT INTO search_pieces_config VALUES('deletemerge',1);
INSERT INTO search_pieces_config VALUES('version',4);
CREATE TABLE unindexed (seq INTEGER PRIMARY KEY, changes INTEGER NOT NULL);
INSERT INTO unindexed VALUES(5,1);
INSERT INTO unindexed VALUES(6,1);
INSERT INTO unindexed VALUES(7,1);
INSERT INTO unindexed VALUES(8,1);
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
CREATE INDEX file_uses_by_turn ON file_uses (seq);
CREATE TRIGGER index_new AFTER INSERT ON turns BEGIN
    INSERT INTO unindexed VALUES (new.seq, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
CREATE TRIGGER index_written AFTER INSERT ON texts BEGIN
    INSERT INTO unindexed VALUES (new.seq, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
CREATE TRIGGER index_dropped AFTER DELETE ON texts BEGIN
    INSERT INTO unindexed VALUES (old.seq, 0) ON CONFLICT DO UPDATE SET changes = changes + 1;
  END;
