import { featureLabels } from './feature-labels.js';
import { settings } from './runtime.js';

/** An interface text in English, which is also the key to its translations. */
export type Label = string;

const column = { ja: 0, zh: 1, de: 2, pt: 3 } as const;

const translations: Record<Label, [ja: string, zh: string, de: string, pt: string]> = {
  ...featureLabels,
  Send: ['送信', '发送', 'Senden', 'Enviar'],
  'Send prompt': ['プロンプトを送信する', '发送提示', 'Aufforderung senden', 'Enviar prompt'],
  Stop: ['停止', '停止', 'Stoppen', 'Parar'],
  'Stop answering': ['回答を停止', '停止回答', 'Antwort stoppen', 'Parar de responder'],
  'Stop streaming': ['ストリーミングの停止', '停止流式传输', 'Streaming beenden', 'Parar transmissão'],
  'Stop reading aloud': ['読み上げを停止', '停止朗读', 'Vorlesen stoppen', 'Parar leitura'],
  'Start Voice': ['音声を開始', '开始语音', 'Sprachchat starten', 'Iniciar voz'],
  Dictate: ['音声入力', '听写', 'Diktieren', 'Ditar'],
  'Ask ChatGPT': ['ChatGPT に質問', '询问 ChatGPT', 'ChatGPT fragen', 'Pergunte ao ChatGPT'],
  'Work with ChatGPT': ['ChatGPT と作業', '与 ChatGPT 协作', 'Mit ChatGPT arbeiten', 'Trabalhe com o ChatGPT'],
  'New chat': ['新しいチャット', '新聊天', 'Neuer Chat', 'Novo chat'],
  'New chat in': ['新しいチャット:', '新聊天：', 'Neuer Chat in', 'Novo chat em'],
  'Composer mode': ['入力モード', '输入模式', 'Eingabemodus', 'Modo do editor'],
  Chat: ['チャット', '聊天', 'Chat', 'Chat'],
  Work: ['ワーク', '工作', 'Arbeit', 'Trabalho'],

  'Add files and more': ['ファイルの追加など', '添加文件等', 'Dateien und mehr', 'Adicionar arquivos e mais'],
  'Attach files': ['ファイルを添付', '附加文件', 'Dateien anhängen', 'Anexar arquivos'],
  'Attach photos': ['写真を添付', '附加照片', 'Fotos anhängen', 'Anexar fotos'],
  'Attach photos or videos': ['写真や動画を添付', '附加照片或视频', 'Fotos oder Videos', 'Anexar fotos ou vídeos'],
  'Remove {}': ['{} を削除', '移除 {}', '{} entfernen', 'Remover {}'],
  'Remove file': ['ファイルを削除', '移除文件', 'Datei entfernen', 'Remover arquivo'],
  'Remove pasted text attachment': ['貼り付けを削除', '移除粘贴的文本', 'Text entfernen', 'Remover texto colado'],
  'Show in text field': ['入力欄に表示', '在文本框中显示', 'Im Textfeld zeigen', 'Mostrar no campo de texto'],

  'Select ChatGPT model': ['モデルを選択', '选择 ChatGPT 模型', 'Modell auswählen', 'Selecionar modelo'],
  'Thinking effort': ['思考量', '思考强度', 'Denkaufwand', 'Esforço de raciocínio'],
  Think: ['考える', '思考', 'Nachdenken', 'Pensar'],
  'Select model': ['モデルを選択', '选择模型', 'Modell wählen', 'Selecionar modelo'],
  Intelligence: ['知能', '智能', 'Intelligenz', 'Inteligência'],
  Instant: ['最速', '即时', 'Sofort', 'Instantâneo'],
  Medium: ['中程度', '中', 'Mittel', 'Médio'],
  High: ['高い', '高', 'Hoch', 'Alto'],
  'Extra High': ['非常に高い', '极高', 'Extra Hoch', 'Extra Alto'],
  'Leaving soon': ['まもなく終了', '即将下线', 'Wird bald entfernt', 'Sai em breve'],

  'You said:': ['あなた:', '你说：', 'Du hast gesagt:', 'Você disse:'],
  'ChatGPT said:': ['ChatGPT:', 'ChatGPT 说：', 'ChatGPT hat gesagt:', 'O ChatGPT disse:'],
  Thinking: ['思考中', '正在思考', 'Denkt nach', 'Pensando'],
  'Stopped thinking': ['思考を停止しました', '已停止思考', 'Nachdenken beendet', 'Parou de pensar'],
  'Worked for 4s': ['4 秒間作業', '工作了 4 秒', '4 s gearbeitet', 'Trabalhou por 4 s'],
  'Thought for 4s': ['4 秒間思考', '思考了 4 秒', '4 s nachgedacht', 'Pensou por 4 s'],
  'Generating a response': ['回答を生成中', '正在生成回复', 'Antwort wird erstellt', 'Gerando uma resposta'],
  'Show more': ['もっと見る', '展开', 'Mehr anzeigen', 'Mostrar mais'],
  'Show less': ['折りたたむ', '收起', 'Weniger anzeigen', 'Mostrar menos'],
  Copy: ['コピー', '复制', 'Kopieren', 'Copiar'],
  'Copy message': ['メッセージをコピー', '复制消息', 'Nachricht kopieren', 'Copiar mensagem'],
  'Copy response': ['回答をコピー', '复制回复', 'Antwort kopieren', 'Copiar resposta'],
  'Copy table': ['表をコピー', '复制表格', 'Tabelle kopieren', 'Copiar tabela'],
  'Edit message': ['メッセージを編集', '编辑消息', 'Nachricht bearbeiten', 'Editar mensagem'],
  'Your message actions': ['メッセージの操作', '消息操作', 'Nachrichtenaktionen', 'Ações da mensagem'],
  'Response actions': ['回答の操作', '回复操作', 'Antwortaktionen', 'Ações da resposta'],
  'Good response': ['良い回答', '好的回复', 'Gute Antwort', 'Boa resposta'],
  'Bad response': ['良くない回答', '不好的回复', 'Schlechte Antwort', 'Resposta ruim'],
  'Switch model': ['モデルを切り替え', '切换模型', 'Modell wechseln', 'Trocar modelo'],
  'Latest response': ['最新の回答', '最新回复', 'Neueste Antwort', 'Última resposta'],
  'Scroll to bottom': ['一番下へ', '滚动到底部', 'Nach unten', 'Ir para o fim'],
  'ChatGPT can make mistakes. Check important info.': [
    '誤りがあり得ます',
    '可能会出错',
    'Fehler sind möglich.',
    'Pode haver erros.',
  ],
  'Run code': ['コードを実行', '运行代码', 'Code ausführen', 'Executar código'],
  Run: ['実行', '运行', 'Ausführen', 'Executar'],
  Share: ['共有', '分享', 'Teilen', 'Compartilhar'],
  'Share prompt': ['プロンプトを共有', '分享提示', 'Prompt teilen', 'Compartilhar prompt'],
  'Rate response': ['回答を評価', '评价回复', 'Antwort bewerten', 'Avaliar resposta'],
  'Regenerate response': ['回答を再生成', '重新生成', 'Neu generieren', 'Gerar novamente'],
  'More actions': ['その他の操作', '更多操作', 'Weitere Aktionen', 'Mais ações'],
  'Generated image': ['生成された画像', '生成的图片', 'Generiertes Bild', 'Imagem gerada'],
  'Which response do you prefer?': ['どちらが好みですか', '你更喜欢哪个？', 'Welche ist besser?', 'Qual você prefere?'],
  'I prefer this response': ['この回答を選ぶ', '我更喜欢这个', 'Diese ist besser', 'Prefiro esta resposta'],

  Retry: ['再試行', '重试', 'Erneut versuchen', 'Tentar novamente'],
  'Got it': ['了解', '知道了', 'Verstanden', 'Entendi'],
  'Log in': ['ログイン', '登录', 'Anmelden', 'Entrar'],
  'Sign up': ['登録', '注册', 'Registrieren', 'Cadastrar'],
  'Start new chat': ['新しいチャットを開始', '开始新聊天', 'Neuen Chat starten', 'Iniciar novo chat'],
  'Something went wrong': ['問題が発生しました', '出了点问题', 'Etwas ist schiefgelaufen', 'Algo deu errado'],
  'A network error occurred': ['通信エラーです', '发生网络错误', 'Netzwerkfehler', 'Ocorreu um erro de rede'],
  'Error in message stream': ['ストリームのエラー', '消息流出错', 'Fehler im Datenstrom', 'Erro no fluxo'],
  'Resume stream unavailable': ['再開できません', '无法恢复', 'Fortsetzen nicht möglich', 'Não é possível retomar'],
  'Too many requests': ['リクエストが多すぎます', '请求过多', 'Zu viele Anfragen', 'Muitas solicitações'],
  'Your session has expired': ['セッションの期限切れ', '会话已过期', 'Sitzung abgelaufen', 'Sua sessão expirou'],
  'Welcome back': ['おかえりなさい', '欢迎回来', 'Willkommen zurück', 'Que bom ver você'],
  'Your payment failed': ['支払いに失敗しました', '付款失败', 'Zahlung fehlgeschlagen', 'O pagamento falhou'],
  'See what is new': ['新機能を見る', '查看新功能', 'Das ist neu', 'Veja as novidades'],
  'Unable to load conversation': ['会話を読み込めません', '无法加载对话', 'Chat nicht ladbar', 'Falha ao carregar'],
  'Could not load this ChatGPT conversation': [
    'この会話を読み込めません',
    '无法加载此对话',
    'Chat nicht ladbar',
    'Falha ao carregar',
  ],
  'Unable to upload the file.': ['アップロード失敗', '无法上传文件', 'Hochladen fehlgeschlagen', 'Falha no envio'],
  'The message you submitted was too long.': ['長すぎます', '消息过长', 'Nachricht zu lang', 'Mensagem longa demais'],
  "You've hit your usage limit. Try again later.": [
    '利用上限に達しました',
    '已达到使用上限',
    'Limit erreicht',
    'Limite atingido',
  ],
  "You've reached the maximum length for this conversation.": [
    '会話の長さが上限です',
    '对话已达最大长度',
    'Maximale Länge erreicht',
    'Tamanho máximo atingido',
  ],
  "You're making requests too quickly. Please wait a few minutes.": [
    '数分お待ちください',
    '请稍等几分钟',
    'Bitte warte kurz.',
    'Aguarde alguns minutos.',
  ],
  'Connection interrupted. Waiting for the complete answer': [
    '接続が中断されました',
    '连接已中断',
    'Verbindung unterbrochen',
    'Conexão interrompida',
  ],
};

export function t(label: Label): string {
  return settings.language === 'en' ? label : (translations[label]?.[column[settings.language]] ?? label);
}

/** A text with `name` in the place of its `{}`. */
export const tWith = (label: Label, name: string) => t(label).replace('{}', () => name);
