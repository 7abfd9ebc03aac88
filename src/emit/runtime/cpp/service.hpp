// The server's side of the protocol, on cpp-httplib.
#pragma once

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <iomanip>
#include <iostream>
#include <limits>
#include <mutex>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <httplib.h>

#include "sessions.hpp"
#include "wire.hpp"

struct Route
{
    std::string name = "unknown";
    std::size_t most_bytes = 0;
    std::string key_id{}, run_id{};
    std::size_t stage = 0;
};

inline Route route_of(const Wire &wire, const std::string &path)
{
    if (path == "/health")
    {
        return {"health"};
    }
    if (path == wire.path + "/keys")
    {
        return {"keys", wire.keys.most_bytes};
    }
    const std::string round = wire.stages.size() > 1 ? "/([0-9a-f]{32})/([0-9]{1,9})" : "";
    std::smatch match;
    if (!std::regex_match(path, match, std::regex(wire.path + "/evaluate/([^/]{1,64})" + round)))
    {
        return {};
    }
    const std::size_t stage = round.empty() ? 0 : std::stoul(match[3]);
    if (stage >= wire.stages.size())
    {
        return {};
    }
    return {"evaluate", wire.stages[stage].request.most_bytes, match[1], match[2], stage};
}

// A page may call from this machine, or from the origin that ALLOW_ORIGIN names.
inline void admit_origin(const httplib::Request &request, httplib::Response &response)
{
    response.set_header("Vary", "Origin");
    if (!request.has_header("Origin"))
    {
        return;
    }
    static const std::regex local("http://(127\\.0\\.0\\.1|localhost)(:[0-9]{1,5})?");
    const std::string origin = request.get_header_value("Origin");
    if (!std::regex_match(origin, local) && (origin.empty() || origin != setting("ALLOW_ORIGIN")))
    {
        throw Refusal(403, "Pages of this origin are not let in. See ALLOW_ORIGIN");
    }
    const std::string wanted = request.get_header_value("Access-Control-Request-Headers");
    response.set_header("Access-Control-Allow-Origin", origin);
    response.set_header("Access-Control-Allow-Methods", "POST");
    response.set_header("Access-Control-Allow-Headers", wanted.empty() ? "content-type" : wanted);
}

// Its time does not tell how much of a guess was right.
inline void check_token(const httplib::Request &request)
{
    const std::string token = setting("SERVER_TOKEN");
    const std::string right = "Bearer " + token;
    const std::string given = request.get_header_value("Authorization");
    std::size_t difference = given.size() ^ right.size();
    for (std::size_t i = 0; i < given.size(); i++)
    {
        difference |= static_cast<unsigned char>(given[i] ^ right[i % right.size()]);
    }
    if (!token.empty() && difference != 0)
    {
        throw Refusal(401, "Send the server's SERVER_TOKEN as a bearer token");
    }
}

// Hands the body to `take` piece by piece, for so many seconds at most. Says whether it all came.
template <typename Take>
bool receive(const httplib::ContentReader &reader, double seconds, Take take)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    return reader([&](const char *data, std::size_t count) {
        return take(data, count) && std::chrono::steady_clock::now() < deadline;
    });
}

inline std::size_t declared_length(const httplib::Request &request)
{
    return std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10);
}

inline bool has_plain_body(const httplib::Request &request)
{
    return request.has_header("Content-Length") && !request.has_header("Transfer-Encoding") &&
           !request.is_multipart_form_data();
}

inline std::string read_body(
    const httplib::Request &request, const httplib::ContentReader &reader, std::size_t limit)
{
    const std::size_t length = declared_length(request);
    if (!has_plain_body(request))
    {
        throw Refusal(411, "Send the body whole, with a Content-Length");
    }
    if (length > limit)
    {
        throw Refusal(413, "This message has at most " + std::to_string(limit) + " bytes");
    }
    std::string body;
    const auto take = [&](const char *data, std::size_t count) {
        return body.append(data, count).size() <= length;
    };
    // A body gets 10 seconds, and one more for each 50 kB.
    if (!receive(reader, 10 + static_cast<double>(length) / 50000, take) || body.size() != length)
    {
        throw Refusal(400, "The body did not arrive whole");
    }
    return body;
}

// Paths hold ids, so only the kind of route is logged.
inline void log_request(
    const Route &route, const httplib::Request &request, const httplib::Response &response,
    std::chrono::steady_clock::duration taken)
{
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const std::time_t now = std::time(nullptr);
    std::clog << std::put_time(std::gmtime(&now), "time=%Y-%m-%dT%H:%M:%SZ")
              << " route=" << route.name << " status=" << response.status
              << " bytes_in=" << declared_length(request) << " bytes_out=" << response.body.size()
              << " ms=" << std::chrono::duration_cast<std::chrono::milliseconds>(taken).count()
              << std::endl;
}

// It handles 16 connections at a time. SEAL's objects can be shared between threads for reading.
class Service
{
public:
    Service(const Wire &wire, OpenSession open) : wire_(wire), sessions_(wire, std::move(open))
    {
        using httplib::Request, httplib::Response;
        server_.new_task_queue = [] { return new httplib::ThreadPool(16); };
        server_.set_keep_alive_max_count(1);
        server_.set_keep_alive_timeout(10);
        server_.set_read_timeout(10);
        server_.set_write_timeout(30);
        server_.set_payload_max_length(std::numeric_limits<std::size_t>::max());
        // The library's own options would let a second server share the port without a word.
        server_.set_socket_options([](auto socket) {
            const int on = 1;
            const auto *option = reinterpret_cast<const char *>(&on);
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, option, sizeof on);
        });
        server_.set_pre_routing_handler([this](const Request &request, Response &response) {
            if (request.method == "POST" && request.path.size() < 200)
            {
                return httplib::Server::HandlerResponse::Unhandled;
            }
            handle(request, response, nullptr);
            return httplib::Server::HandlerResponse::Handled;
        });
        server_.Post(
            ".*", [this](const Request &request, Response &response,
                         const httplib::ContentReader &body) { handle(request, response, &body); });
    }

    // Serves where HOST and PORT say, until the process is ended.
    void listen()
    {
        const std::string host = setting("HOST", "127.0.0.1");
        const std::string wanted = setting("PORT", "8470");
        if (!std::regex_match(wanted, std::regex("[0-9]{1,5}")) || std::stoi(wanted) > 65535)
        {
            throw std::invalid_argument("PORT must be a number from 0 to 65535");
        }
        const std::regex loopback("localhost|::1|127(\\.[0-9]+){3}");
        if (!std::regex_match(host, loopback) && setting("SERVER_TOKEN").empty())
        {
            throw std::invalid_argument(
                "Set SERVER_TOKEN to listen on " + host + ", which other machines can reach");
        }
        int port = std::stoi(wanted);
        if (port == 0)
        {
            port = server_.bind_to_any_port(host);
        }
        else if (!server_.bind_to_port(host, port))
        {
            port = -1;
        }
        if (port < 0)
        {
            throw std::runtime_error("Could not listen on " + host + ", port " + wanted);
        }
        const bool is_ipv6 = host.find(':') != std::string::npos;
        std::cout << "Listening on http://" << (is_ipv6 ? "[" + host + "]" : host) << ":" << port
                  << std::endl;
        server_.listen_after_bind();
    }

private:
    void respond(
        const Route &route, const httplib::Request &request, httplib::Response &response,
        const httplib::ContentReader *reader)
    {
        sessions_.expire();
        admit_origin(request, response);
        // Any path passes, so that a page gets to read why its request is refused.
        response.status = request.method == "OPTIONS" ? 204 : 200;
        if (response.status == 204)
        {
            return;
        }
        if (route.name == "health" && request.method == "GET")
        {
            return response.set_content("ok\n", text_type);
        }
        if (route.name == "unknown")
        {
            throw Refusal(404, "This server runs another program, or another version of it");
        }
        if (!reader || route.name == "health")
        {
            throw Refusal(405, "Use POST, or GET for /health");
        }
        check_token(request);
        const std::string body = read_body(request, *reader, route.most_bytes);
        if (route.name == "keys")
        {
            return response.set_content(sessions_.add_keys(body), text_type);
        }
        const std::string result = sessions_.respond(route.key_id, route.run_id, route.stage, body);
        response.set_content(result, wire_.media_type.c_str());
    }

    void handle(
        const httplib::Request &request, httplib::Response &response,
        const httplib::ContentReader *reader)
    {
        const auto started = std::chrono::steady_clock::now();
        const Route route = route_of(wire_, request.path);
        try
        {
            respond(route, request, response, reader);
        }
        catch (const Refusal &refusal)
        {
            // Closing on unread bytes resets the connection, and the client would miss its refusal.
            if (refusal.status > 400 && refusal.status <= 405 && reader && has_plain_body(request))
            {
                receive(*reader, 10, [](const char *, std::size_t) { return true; });
            }
            if (refusal.status == 401)
            {
                response.set_header("WWW-Authenticate", "Bearer");
            }
            response.status = refusal.status;
            response.set_content(refusal.what() + std::string("\n"), text_type);
        }
        catch (const std::exception &problem)
        {
            std::cerr << "A request has failed: " + std::string(problem.what()) + "\n";
            response.status = 500;
            response.set_content("The server has failed. Its log says why\n", text_type);
        }
        log_request(route, request, response, std::chrono::steady_clock::now() - started);
    }

    static constexpr const char *text_type = "text/plain; charset=utf-8";
    const Wire &wire_;
    Sessions sessions_;
    httplib::Server server_;
};
