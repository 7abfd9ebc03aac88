import { RUNTIME } from '#runtime'
import type { Contents, Packaging } from './packaging.ts'

const SEAL_NOTE =
  'CMake takes an installed Microsoft SEAL 4.1 or a later 4.x; set `CMAKE_PREFIX_PATH` if it lies in an unusual place. Otherwise the first build fetches SEAL 4.4.3 with git and compiles it, which takes a few minutes. Prefer 4.4 or later: it is a critical security update.'

const HTTPLIB_NOTE =
  'CMake takes an installed cpp-httplib 0.11 or later, and otherwise fetches it. A C++ client reaches an `https://` address only if cpp-httplib was built with OpenSSL.'

export function cppPackaging({ side, fileName }: Contents): Packaging {
  const name = fileName.replace('.cpp', '')
  const lists = ['project.cmake', ...(side === 'whole' ? [] : ['httplib.cmake'])]
  const content = lists.map((file) => RUNTIME.text(`assets/${file}`)).join('\n')
  const prepare = ['cmake -B build', 'cmake --build build --config Release']
  return {
    files: [
      { path: 'CMakeLists.txt', content: content.replace('project(main', `project(${name}`) },
    ],
    needs: 'CMake 3.22 or later and a C++17 compiler',
    prepare,
    start: `build/${name}`,
    test: `build/${name} --test`,
    onWindows: (command) => command.replace('build/', 'build\\'),
    products: ['build'],
    image: {
      lines: [
        'FROM debian:trixie-slim AS build',
        'RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates cmake g++ git make',
        'WORKDIR /app',
        'COPY . .',
        `RUN ${prepare.join(' && ')} && mv build/${name} . && rm -r build`,
        '',
        'FROM debian:trixie-slim',
        'WORKDIR /app',
        'COPY --from=build /app .',
      ],
      command: [`./${name}`],
    },
    notes: side === 'whole' ? [SEAL_NOTE] : [SEAL_NOTE, HTTPLIB_NOTE],
  }
}
