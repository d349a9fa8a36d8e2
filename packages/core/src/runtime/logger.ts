import { printableLines } from '@leafward/model';
import winston from 'winston';

export type Logger = winston.Logger;
export type LogOptions = Readonly<{ level: 'error' | 'warn' | 'info' | 'debug'; format: 'text' | 'json' }>;

const text = winston.format.printf(({ timestamp, level, message, ...fields }) => {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  return printableLines(`${String(timestamp).slice(11, 19)} ${level.padEnd(5)} ${message}${pairs.join('')}`);
});

export function createLogger({ level, format }: LogOptions): Logger {
  return winston.createLogger({
    level,
    format: winston.format.combine(
      winston.format.timestamp(),
      format === 'json' ? winston.format.json() : text,
    ),
    transports: new winston.transports.Stream({ stream: process.stderr }),
  });
}
