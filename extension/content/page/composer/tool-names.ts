import type { ComposerOptions } from '../../../../shared/wire/composer-options.js';

export type Tool = NonNullable<ComposerOptions['tool']>;

/** `id` is the page's own name for a tool, in any language. The words for research often hold those for search. */
const TOOLS: { tool: Tool; id: RegExp; words: RegExp }[] = [
  {
    tool: 'research',
    id: /(^|deep_)research$/,
    words:
      /research|approfond|aprofund|profund|investiga|tiefe|gründlich|onderzoek|badani|araştırma|исследован|дослідж|リサーチ|調査|深[度入]研究|리서치/i,
  },
  {
    tool: 'image',
    id: /(^|\/)picture(_v\d+)?$/,
    words: /image|immagin|\bbild(er)?\b|afbeelding|obraz|görsel|gambar|изображ|зображ|画像|[图圖][片像]|이미지/i,
  },
  {
    tool: 'search',
    id: /(^|\/)search$/,
    words: /search|\bweb|suche|recherche|busca|búsqueda|pesquisa|cerca|zoek|szuka|поиск|пошук|検索|搜[索尋]|검색/i,
  },
];

/** The row for uploads can speak of images too. */
const FILES = /\bfiles?\b|fichier|datei|archivo|arquivo|ficheiro|bestand|plik|dosya|файл|ファイル|文件|檔案|파일/i;

export const isUploadRow = (label: string): boolean => FILES.test(label);

export const toolWithId = (id: string): Tool | undefined => TOOLS.find((one) => one.id.test(id))?.tool;

/** Only a guess: the pill that a row brings is the proof. */
export const toolCalled = (label: string): Tool | undefined =>
  FILES.test(label) ? undefined : TOOLS.find(({ words }) => words.test(label))?.tool;
