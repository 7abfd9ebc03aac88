import { expect, test } from 'vitest'
import { createFileReader } from './reader.ts'

const column = (text, name) =>
  createFileReader(new Map([['f', Buffer.from(text, 'latin1')]])).table('f', name)

test('a table in a code page is read where it is ASCII, and is never guessed at elsewhere', () => {
  const table = 'Name,Größe,Preis,Alter\nÅsa,170,£5,34\nBo,180,£6,51\n'
  expect([...column(table, 'Alter').values].map(Number)).toEqual([34, 51])
  for (const name of ['Größe', 'Preis'])
    expect(column(table, name).message).toMatch(/save it as UTF-8/)
})
