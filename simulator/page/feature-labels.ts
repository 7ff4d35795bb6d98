/** Texts of menus, cards and previews. */
export const featureLabels: Record<string, [ja: string, zh: string, de: string, pt: string]> = {
  'Add photos & files': [
    '写真とファイルを追加',
    '添加照片和文件',
    'Fotos und Dateien hinzufügen',
    'Adicionar fotos e arquivos',
  ],
};
