// What a server remembers: its clients' keys, and ciphertexts from one round to the next.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <seal/seal.h>

#include "seal_messages.hpp"
#include "shelves.hpp"
#include "wire.hpp"

struct Answered
{
    std::string response;
    std::string kept; // For the next stage. It must not reach the client, who could decrypt it.
};

// The computation under one client's keys: from a stage, its request and what was kept for it.
using Session = std::function<Answered(std::size_t, std::string_view, std::string_view)>;

// Makes a Session of a message of keys.
using OpenSession = std::function<Session(std::string_view)>;

// Checks and loads the bytes of a stage, has `compute` work on them, and saves what it gives.
template <typename Compute>
Answered answer_with(
    const Wire &wire, const seal::SEALContext &context, const std::string &shared_values,
    std::size_t stage, std::string_view request, std::string_view kept, Compute compute)
{
    const Trip &trip = wire.stages.at(stage);
    const std::string fingerprint = fingerprint_of(shared_values);
    const std::size_t end = request.size() - std::min(request.size(), fingerprint.size());
    const auto received = unpack_ciphertexts(context, trip.request.parts, request.substr(0, end));
    if (request.substr(end) != fingerprint)
    {
        std::string names;
        for (const std::string &name : wire.shared)
        {
            names += (names.empty() ? "" : " or ") + name;
        }
        throw std::invalid_argument(
            "The client and the server have different values of the public " + names);
    }
    const auto held = stage > 0 ? wire.stages[stage - 1].kept : std::vector<SealPart>();
    const auto [results, later] = compute(received, unpack_ciphertexts(context, held, kept));
    return {pack_ciphertexts(trip.response.parts, results), pack_ciphertexts(trip.kept, later)};
}

// With KEY_FOLDER, all of it lasts through a restart and can be shared with other servers.
class Sessions
{
public:
    Sessions(const Wire &wire, OpenSession open)
        : wire_(wire), open_(std::move(open)), loaded_(wire.limits.loaded_keys, INFINITY)
    {
        const double seconds = seconds_in("ROUND_TIMEOUT", "300");
        const std::filesystem::path root = setting("KEY_FOLDER");
        if (root.empty())
        {
            kept_ = std::make_unique<MemoryShelf<std::string>>(wire.limits.kept_states, seconds);
            return;
        }
        const auto folder = root / std::filesystem::path(wire.path).filename();
        stored_.emplace(folder / "keys", wire.limits.stored_keys, INFINITY);
        kept_ = std::make_unique<FolderShelf>(folder / "rounds", wire.limits.kept_states, seconds);
    }

    // Gives the id of the keys.
    std::string add_keys(const std::string &keys)
    {
        const std::string key_id = random_id();
        const Session session = refusing([&] { return open_(keys); });
        const std::lock_guard lock(mutex_);
        loaded_.put(key_id, session);
        if (stored_)
        {
            stored_->put(key_id, keys);
        }
        return key_id;
    }

    std::string respond(
        const std::string &key_id, const std::string &run_id, std::size_t stage,
        const std::string &request)
    {
        const auto before = [&](std::size_t which) {
            return key_id + "-" + run_id + "-" + std::to_string(which);
        };
        const Session session = session_of(key_id);
        std::unique_lock lock(mutex_);
        const auto held = stage > 0 ? kept_->get(before(stage)) : std::string();
        if (!held)
        {
            throw Refusal(
                409, "This run is not at stage " + std::to_string(stage) +
                         ", or has expired. Start it again");
        }
        lock.unlock();
        Answered answered = refusing([&] { return session(stage, request, *held); });
        lock.lock();
        // What this stage began with stays until the next has come, so that it can be repeated.
        if (stage > 1)
        {
            kept_->remove(before(stage - 1));
        }
        if (stage + 1 < wire_.stages.size())
        {
            kept_->put(before(stage + 1), std::move(answered.kept));
        }
        else if (stage > 0)
        {
            kept_->remove(before(stage));
        }
        return std::move(answered.response);
    }

    void expire()
    {
        const std::lock_guard lock(mutex_);
        kept_->sweep();
    }

private:
    // SEAL throws a logic_error, or a kind of it, for an object that it cannot use.
    template <typename Work>
    static auto refusing(Work work) -> decltype(work())
    {
        try
        {
            return work();
        }
        catch (const std::logic_error &problem)
        {
            throw Refusal(400, problem.what());
        }
    }

    Session session_of(const std::string &key_id)
    {
        const Refusal gone(410, "No keys are kept under this id. Send them again");
        std::unique_lock lock(mutex_);
        if (const auto session = loaded_.get(key_id))
        {
            return *session;
        }
        lock.unlock();
        const auto keys = stored_ && is_id(key_id) ? stored_->get(key_id) : std::nullopt;
        if (!keys)
        {
            throw gone;
        }
        try
        {
            const Session session = open_(*keys);
            lock.lock();
            loaded_.put(key_id, session);
            return session;
        }
        catch (const std::logic_error &)
        {
            throw gone;
        }
    }

    const Wire &wire_;
    OpenSession open_;
    std::mutex mutex_;
    MemoryShelf<Session> loaded_;
    std::optional<FolderShelf> stored_;
    std::unique_ptr<Shelf<std::string>> kept_;
};
