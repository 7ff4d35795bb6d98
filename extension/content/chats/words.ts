// Menu rows have no name that is the same in every language. A row is clicked only if its whole wording is listed here.

import { wordsOf } from '../page/dom/text.js';

const WORDS = {
  rename: `rename|rename chat|rename conversation|umbenennen|renommer|cambiar el nombre|cambiar nombre|renombrar|renomear|
    mudar o nome|rinomina|naam wijzigen|hernoemen|zmień nazwę|přejmenovat|byt namn|omdøb|gi nytt navn|nimeä uudelleen|
    redenumește|átnevezés|yeniden adlandır|ganti nama|đổi tên|переименовать|перейменувати|μετονομασία|名前を変更|
    名前を変更する|名前の変更|重命名|重新命名|이름 바꾸기|이름 변경|เปลี่ยนชื่อ|नाम बदलें|إعادة تسمية|إعادة التسمية`,
  archive: `archive|archive chat|archive conversation|archivieren|archiver|archivar|arquivar|archivia|archiveren|
    archiwizuj|zarchiwizuj|archivovat|arkivera|arkiver|arkivér|arkistoi|arhivează|archiválás|arşivle|arsipkan|lưu trữ|
    архивировать|архівувати|αρχειοθέτηση|アーカイブ|アーカイブする|归档|封存|歸檔|아카이브에 보관|보관|เก็บถาวร|आर्काइव करें|أرشفة`,
  unarchive: `unarchive|dearchivieren|archivierung aufheben|désarchiver|desarchivar|desarquivar|разархивировать|
    アーカイブ解除|アーカイブを解除|アーカイブを解除する|取消归档|取消封存`,
  save: `save|speichern|enregistrer|guardar|salvar|salva|opslaan|zapisz|uložit|spara|gem|lagre|tallenna|kaydet|simpan|
    lưu|сохранить|зберегти|保存|保存する|儲存|저장`,
  cancel: `cancel|close|abbrechen|annuler|cancelar|annulla|annuleren|anuluj|отмена|отменить|キャンセル|キャンセルする|取消|취소`,
};

export function says(control: Element, meaning: keyof typeof WORDS): boolean {
  const label = (wordsOf(control, 'kbd') || control.ariaLabel || '').replace(/(…|\.{3})$/, '');
  return WORDS[meaning].split(/\|\s*/).includes(label.toLowerCase().normalize());
}
