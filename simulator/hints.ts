// What the + menu offers. The server lists these as system hints, and the page draws them as rows.

import type { ToolName } from './feature-settings.js';
import type { Language, Settings } from './settings.js';

export interface Hint {
  hint: string;
  label: string;
  description: string;
  tool?: ToolName;
  /** An app's connector. Deep Research has one too. */
  connector?: string;
  inTemporaryChat: boolean;
  persists: boolean;
}

type Texts = Record<Language, [label: string, description: string]>;

export const researchConnector = 'connector_openai_deep_research';

const tools: (Omit<Hint, 'label' | 'description'> & { tool: ToolName; texts: Texts })[] = [
  {
    tool: 'image',
    hint: 'picture_v2',
    inTemporaryChat: false,
    persists: false,
    texts: {
      en: ['Create image', 'Visualize anything'],
      ja: ['画像を作成する', '何でも視覚化'],
      zh: ['创建图片', '将任何内容可视化'],
      de: ['Bild erstellen', 'Alles visualisieren'],
      pt: ['Criar imagem', 'Visualize qualquer coisa'],
    },
  },
  {
    tool: 'search',
    hint: 'search',
    inTemporaryChat: true,
    persists: true,
    texts: {
      en: ['Web search', 'Find real-time news and info'],
      ja: ['ウェブ検索', '最新の情報を探す'],
      zh: ['网页搜索', '查找实时新闻和信息'],
      de: ['Websuche', 'Aktuelle Infos finden'],
      pt: ['Busca na web', 'Encontre notícias atuais'],
    },
  },
  {
    tool: 'research',
    hint: `plugin:${researchConnector}`,
    connector: researchConnector,
    inTemporaryChat: false,
    persists: true,
    texts: {
      en: ['Deep research', 'Get a detailed report'],
      ja: ['Deep Research', '詳細なレポートを取得'],
      zh: ['深度研究', '获取详细报告'],
      de: ['Deep Research', 'Ausführlichen Bericht erhalten'],
      pt: ['Pesquisa aprofundada', 'Receba um relatório detalhado'],
    },
  },
  {
    tool: 'study',
    hint: 'tatertot',
    inTemporaryChat: true,
    persists: true,
    texts: {
      en: ['Study', 'Learn a new concept'],
      ja: ['学習', '新しい概念を学ぶ'],
      zh: ['学习', '学习新概念'],
      de: ['Lernen', 'Neues verstehen'],
      pt: ['Estudar', 'Aprenda um novo conceito'],
    },
  },
];

const appDescriptions: Record<Language, string> = {
  en: 'Connected app',
  ja: '接続済みのアプリ',
  zh: '已连接的应用',
  de: 'Verbundene App',
  pt: 'App conectado',
};

export const slugOf = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
export const connectorOf = (app: string) => `connector_${slugOf(app)}`;

export function offeredHints({ language, apps, missingTools }: Settings): Hint[] {
  return [
    ...tools
      .filter(({ tool }) => !missingTools.includes(tool))
      .map(({ texts, ...hint }) => ({ ...hint, label: texts[language][0], description: texts[language][1] })),
    ...apps.map((label) => ({
      hint: `plugin:${connectorOf(label)}`,
      connector: connectorOf(label),
      label,
      description: appDescriptions[language],
      inTemporaryChat: false,
      persists: false,
    })),
  ];
}
