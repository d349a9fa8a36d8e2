// The certificate library needs this polyfill first. Only in one module does that order survive code splitting.
import 'reflect-metadata';
import * as library from '@peculiar/x509';

export { library as x509 };
