export { checkOutputFile, writeOutputFile } from '../../client/answers/output-file.js';
