/** Texts of menus, cards and previews. */
export const featureLabels: Record<string, [ja: string, zh: string, de: string, pt: string]> = {
  'Add photos & files': [
    '写真とファイルを追加',
    '添加照片和文件',
    'Fotos und Dateien hinzufügen',
    'Adicionar fotos e arquivos',
  ],

  More: ['その他', '更多', 'Mehr', 'Mais'],
  'Chat actions': ['チャットの操作', '聊天操作', 'Chat-Aktionen', 'Ações do chat'],
  'Open conversation options': [
    '会話のオプションを開く',
    '打开对话选项',
    'Gesprächsoptionen öffnen',
    'Abrir opções da conversa',
  ],
  'Show sidebar': ['サイドバーを表示', '显示边栏', 'Seitenleiste anzeigen', 'Mostrar barra lateral'],
  Rename: ['名前を変更する', '重命名', 'Umbenennen', 'Renomear'],
  'Rename chat': ['チャットの名前を変更', '重命名聊天', 'Chat umbenennen', 'Renomear chat'],
  'Chat title': ['チャットのタイトル', '聊天标题', 'Chat-Titel', 'Título do chat'],
  'Pin chat': ['チャットをピン留めする', '置顶聊天', 'Chat anheften', 'Fixar chat'],
  Archive: ['アーカイブする', '归档', 'Archivieren', 'Arquivar'],
  Delete: ['削除する', '删除', 'Löschen', 'Excluir'],
  'Delete chat?': ['チャットを削除しますか？', '删除聊天？', 'Chat löschen?', 'Excluir chat?'],
  Save: ['保存', '保存', 'Speichern', 'Salvar'],
  Cancel: ['キャンセル', '取消', 'Abbrechen', 'Cancelar'],
};
