/** Where the page keeps generated files. One list serves every layout: a control is used only if it names the file. */
export const FILE_SELECTORS = {
  /** Shell's card. Its other button opens a preview. */
  card: '[class~="group/resource-row"]',
  cardName: '[title]',
  /** Shell's mention in the text, a component's link, and Classic's button or link. */
  mention:
    '[data-file-reference="true"],[data-d-component="pressable"][role="link"],button.behavior-btn,' +
    ':is(p,li,td,h1,h2,h3,h4) span[data-state] > button:not([aria-label]),a[download],a[href^="sandbox:"]',
  nameAttribute: 'data-markdown-copy-text',
  preview: '[role="dialog"],[slot="content"]',
  close: '[data-testid="close-button"],button[aria-label="Close viewer"]',
  downloadIcon: 'use[href$="#1a3695"]',
};

/** A button with no listed word is never taken for Download. */
export const DOWNLOAD_WORD =
  /download|herunterladen|télécharger|descargar|baixar|transferir|scarica|pobierz|stáhnout|ladda ne[dr]|last ned|lataa|descarcă|letöltés|\bindir|unduh|tải xuống|скачать|завантажити|λήψη|ダウンロード|下载|下載|다운로드|ดาวน์โหลด|डाउनलोड|تنزيل/i;
