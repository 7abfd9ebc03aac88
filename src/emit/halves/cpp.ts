// Ties a program's functions to the runtime's client or server, in C++.
import { ownKeysOf, sentKeysOf, type Glue, type Half } from './half.ts'
import { wireTable, type Notation } from './wire-table.ts'

const NOTATION: Notation = {
  indent: '    ',
  null: '{}',
  booleans: ['false', 'true'],
  quoted: (text) => JSON.stringify(text),
  list: ['{', '}'],
  record: (type) => [`${type}{`, '}'],
  member: () => '',
  tripName: (nth) => `trip_${nth + 1}`,
  constant: (name, type) => [`const ${type} ${name} = `, ';'],
}

const statements = (lines: string[], depth: number): string =>
  lines.map((line) => `${'    '.repeat(depth)}${line}\n`).join('')

/** For those who call the stage functions themselves. */
function remote({ request, response }: NonNullable<Half['members']>): string {
  const sent = request.map((member) => `sent.push_back(saved_object(encrypted.${member}));`)
  const received = response.map((member, i) => `results.${member} = received[${i}];`)
  return `// Stands in for \`evaluate\`. It sends the evaluation keys once, and again if they were forgotten.
class Remote
{
public:
    Remote(const std::string &url, const std::string &evaluation_keys, ClientOptions options = {})
        : connection_(wire, url, std::move(options))
    {
        connection_.saved = {to_wire(wire.keys.parts, evaluation_keys)};
    }

    Results evaluate(
        const Tools &tools, [[maybe_unused]] const Encrypted &encrypted,
        const PublicInputs &public_inputs = load_public_inputs())
    {
        std::vector<std::string> sent;
${statements(sent, 2)}        const auto received = connection_.talk(
            tools.context, shared_publics(public_inputs),
            [&](const Conversation &exchange) { return exchange(0, sent); });
        Results results;
${statements(received, 2)}        return results;
    }

private:
    Connection connection_;
};`
}

function client(half: Half): Glue {
  const own = ownKeysOf(half).map(({ name }) => name)
  const sent = sentKeysOf(half).map((name) => `keys_.${name}`)
  const saving = [
    'keys_ = generate_keys(tools_);',
    `saved.push_back(to_wire(wire.keys.parts, ${sent.join(' + ') || '""'}));`,
    ...own.map((name) => `saved.push_back(saved_object(keys_.${name}));`),
  ]
  const loading = own.map(
    (name, i) => `load_object(keys_.${name}, tools_.context, saved.at(${i + 1}));`,
  )
  const text = `// Makes the keys, or takes those of \`options.keys\`. The secret key is never sent.
class Client
{
public:
    explicit Client(const std::string &url, ClientOptions options = {})
        : connection_(wire, url, std::move(options))
    {
        std::vector<std::string> &saved = connection_.saved;
        if (saved.empty())
        {
${statements(saving, 3)}        }
${statements(loading, 2)}    }

    // Encrypts the inputs, has the server compute, and decrypts its answers.
    Outputs run(
        const SecretInputs &secret_inputs, const PublicInputs &public_inputs = load_public_inputs())
    {
        return connection_.talk(
            tools_.context, shared_publics(public_inputs), [&](const Conversation &exchange) {
                return converse(tools_, keys_, exchange, secret_inputs, public_inputs);
            });
    }

    // For \`options.keys\`. Whoever has these bytes can decrypt.
    std::string save_keys() const
    {
        return connection_.bundle();
    }

private:
    Connection connection_;
    const Tools tools_ = set_up();
    Keys keys_;
};`
  return {
    text: half.members ? `${text}\n\n${remote(half.members)}` : text,
    uses: [
      'Connection',
      'Conversation',
      'ClientOptions',
      'to_wire',
      'saved_object',
      'load_object',
      'run_client',
    ],
    main: 'print_outputs(std::cout, run_client<Client>(load_secret_inputs()));',
  }
}

function server(half: Half): Glue {
  const names = sentKeysOf(half)
  const loading =
    names.length === 0
      ? ['from_wire(wire.keys.parts, message);']
      : [
          'const std::vector<std::string> objects = from_wire(wire.keys.parts, message);',
          ...names.map((name, i) => `load_object(keys.${name}, tools.context, objects[${i}]);`),
        ]
  return {
    text: `// A client's evaluation keys, from their message. They cannot decrypt.
Keys load_keys(const Tools &${names.length > 0 ? 'tools' : ''}, std::string_view message)
{
    Keys keys;
${statements(loading, 1)}    return keys;
}

// From the body of a request to the body of its answer. Call this from any web framework. \`kept\` is
// empty at stage 0, and after that what the stage before gave. It must not reach the client.
Answered answer(
    const Tools &tools, const Keys &keys, const PublicInputs &public_inputs,
    std::string_view request, std::size_t stage = 0, std::string_view kept = {})
{
    return answer_with(
        wire, tools.context, shared_publics(public_inputs), stage, request, kept,
        [&](const auto &received, const auto &earlier) {
            return serve(tools, keys, stage, received, earlier, public_inputs);
        });
}

// Serves until the process is ended.
void run_service(const Tools &tools, const PublicInputs &public_inputs)
{
    Service(wire, [&](std::string_view message) -> Session {
        const auto keys = std::make_shared<const Keys>(load_keys(tools, message));
        return [&, keys](std::size_t stage, std::string_view request, std::string_view kept) {
            return answer(tools, *keys, public_inputs, request, stage, kept);
        };
    }).listen();
}`,
    uses: ['from_wire', 'load_object', 'Answered', 'answer_with', 'Service', 'Session'],
    main: 'run_service(set_up(), load_public_inputs());',
  }
}

export function cppGlue(half: Half): Glue {
  const { text, uses, main } = half.side === 'client' ? client(half) : server(half)
  return { text: `${wireTable(half, 'wire', NOTATION)}\n\n${text}`, uses: ['Wire', ...uses], main }
}
