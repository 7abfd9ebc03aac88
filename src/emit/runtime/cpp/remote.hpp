// The client's side of the protocol, on cpp-httplib.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include <httplib.h>
#include <seal/seal.h>

#include "seal_messages.hpp"
#include "shelves.hpp"
#include "wire.hpp"

struct ClientOptions
{
    std::string keys;                           // What save_keys gave; empty for new keys.
    std::string token;                          // The server's SERVER_TOKEN.
    std::map<std::string, std::string> headers; // Sent with every request.
    double timeout = 600;                       // The seconds for which the server may be silent.
};

// Sends the saved ciphertexts of a stage, and gives those of its answer.
using Conversation =
    std::function<std::vector<seal::Ciphertext>(std::size_t, const std::vector<std::string> &)>;

// Stands in for the server. It sends the evaluation keys once, and again if they were forgotten.
class Connection
{
public:
    // Takes the evaluation keys and their id from `options.keys`, if that has them.
    Connection(const Wire &wire, const std::string &url, ClientOptions options)
        : wire_(wire), options_(std::move(options))
    {
        const std::size_t slash = url.find('/', url.find("//") + 2);
        origin_ = url.substr(0, slash);
        if (origin_.rfind("http://", 0) != 0 && origin_.rfind("https://", 0) != 0)
        {
            throw std::invalid_argument("The server's address must start with http:// or https://");
        }
        prefix_ = url.substr(origin_.size());
        prefix_.erase(prefix_.find_last_not_of('/') + 1);
        if (!options_.keys.empty())
        {
            unbundle(std::exchange(options_.keys, ""));
        }
    }

    // The message of evaluation keys, and then each key that stays here.
    std::vector<std::string> saved;

    // A line of text with the program, the keys' id on the server and their sizes; then the keys.
    std::string bundle() const
    {
        std::string line = "sealpad-keys " + wire_.path + " " + (key_id_.empty() ? "-" : key_id_);
        for (const std::string &part : saved)
        {
            line += " " + std::to_string(part.size());
        }
        return line + "\n" + joined(saved);
    }

    // Calls `work` with a Conversation, and once more if the server loses its place in it.
    template <typename Work>
    auto talk(const seal::SEALContext &context, const std::string &shared_values, Work work)
    {
        std::string run_id;
        const Conversation exchange = [&](std::size_t stage, const std::vector<std::string> &sent) {
            run_id = stage == 0 ? random_id() : run_id;
            const Trip &trip = wire_.stages.at(stage);
            const std::string answer = send(
                wire_.stages.size() > 1 ? "/" + run_id + "/" + std::to_string(stage) : "",
                to_wire(trip.request.parts, joined(sent)) + fingerprint_of(shared_values),
                trip.response.most_bytes);
            return unpack_ciphertexts(context, trip.response.parts, answer);
        };
        return again_after({409}, [&] { return work(exchange); });
    }

private:
    template <typename Attempt>
    static auto again_after(const std::vector<int> &statuses, Attempt attempt) -> decltype(attempt())
    {
        try
        {
            return attempt();
        }
        catch (const Refusal &refusal)
        {
            if (std::count(statuses.begin(), statuses.end(), refusal.status) == 0)
            {
                throw;
            }
        }
        return attempt();
    }

    std::string send(const std::string &turn, const std::string &request, std::size_t limit)
    {
        bool needs_keys = key_id_.empty();
        // With 410, the server has started again, or has forgotten these keys to make room.
        return again_after({410}, [&] {
            if (std::exchange(needs_keys, true))
            {
                const std::string answer = post("/keys", saved.at(0), 32);
                if (!is_id(answer))
                {
                    throw std::runtime_error("The server did not answer with an id");
                }
                key_id_ = answer;
            }
            return post("/evaluate/" + key_id_ + turn, request, limit);
        });
    }

    // Every request can be repeated, so one whose answer is lost on the way is sent once more.
    std::string post(const std::string &route, const std::string &body, std::size_t limit) const
    {
        return again_after({0, 502, 503, 504}, [&] { return post_once(route, body, limit); });
    }

    // Reads no more than `limit` bytes, whatever the server sends. No answer is a Refusal with 0.
    std::string post_once(const std::string &route, const std::string &body, std::size_t limit) const
    {
        const std::chrono::milliseconds timeout(static_cast<std::int64_t>(1000 * options_.timeout));
        httplib::Client client(origin_);
        client.set_read_timeout(timeout);
        client.set_write_timeout(timeout);
        client.set_connection_timeout(timeout);
        client.set_bearer_token_auth(options_.token);

        int status = 0;
        std::string answer;
        httplib::Request request;
        request.method = "POST";
        request.path = prefix_ + wire_.path + route;
        request.headers.insert(options_.headers.begin(), options_.headers.end());
        request.set_header("Content-Type", wire_.media_type);
        request.body = body;
        request.response_handler = [&](const httplib::Response &head) {
            status = head.status;
            return true;
        };
        request.content_receiver = [&](const char *data, std::size_t count, auto, auto) {
            answer.append(data, count);
            return answer.size() <= (status == 200 ? limit : 1000);
        };

        const auto deadline = std::chrono::steady_clock::now() + timeout;
        const bool is_whole = static_cast<bool>(client.send(request));
        if (status != 0 && status != 200)
        {
            const std::string reason = answer.substr(0, answer.find_first_of("\r\n")).substr(0, 1000);
            throw Refusal(
                status, "The server refused with status " + std::to_string(status) + ": " + reason);
        }
        if (answer.size() > limit)
        {
            throw std::runtime_error("The server's answer is too long");
        }
        if (!is_whole && std::chrono::steady_clock::now() >= deadline)
        {
            std::ostringstream message;
            message << "No answer from " << origin_ << " in " << options_.timeout << " seconds";
            throw std::runtime_error(message.str());
        }
        if (!is_whole)
        {
            throw Refusal(0, "No answer from " + origin_ + ". Is the server running?");
        }
        return answer;
    }

    void unbundle(const std::string &bytes)
    {
        std::size_t end = bytes.find('\n') + 1;
        std::istringstream line(bytes.substr(0, end));
        std::string mark, path, key_id;
        line >> mark >> path >> key_id;
        if (mark != "sealpad-keys")
        {
            throw std::invalid_argument("These are not the saved keys of a client");
        }
        if (path != wire_.path)
        {
            throw std::invalid_argument("These keys were saved by the client of another program");
        }
        std::size_t size = 0;
        for (; line >> size && size <= bytes.size() - end; end += size)
        {
            saved.push_back(bytes.substr(end, size));
        }
        if (line || end != bytes.size() || saved.empty())
        {
            throw std::invalid_argument("The saved keys are damaged");
        }
        key_id_ = is_id(key_id) ? key_id : "";
    }

    const Wire &wire_;
    ClientOptions options_;
    std::string origin_, prefix_, key_id_;
};

// One run, as SERVER_URL, SERVER_TOKEN, SERVER_TIMEOUT and KEY_FILE say.
template <typename Client, typename Secrets>
auto run_client(const Secrets &secret_inputs)
{
    const std::string key_file = setting("KEY_FILE");
    ClientOptions options;
    options.token = setting("SERVER_TOKEN");
    options.timeout = seconds_in("SERVER_TIMEOUT", "600");
    if (!key_file.empty() && std::filesystem::exists(key_file))
    {
        options.keys = file_bytes(key_file).value_or("");
        if (options.keys.empty())
        {
            throw std::invalid_argument("No saved keys can be read from " + key_file);
        }
    }
    Client client(setting("SERVER_URL", "http://127.0.0.1:8470"), options);
    const auto outputs = client.run(secret_inputs);
    if (!key_file.empty())
    {
        replace_file(key_file, client.save_keys());
    }
    return outputs;
}
