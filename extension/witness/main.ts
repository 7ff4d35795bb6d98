import { installWitness } from './witness.js';

installWitness(window);
