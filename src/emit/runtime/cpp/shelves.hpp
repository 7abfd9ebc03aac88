// Where things are kept between requests: only so many, and only for so long.
#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <list>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "wire.hpp"

inline std::optional<std::string> file_bytes(const std::filesystem::path &path)
{
    std::ifstream file(path, std::ios::binary);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return file ? std::optional(bytes.str()) : std::nullopt;
}

// Nobody sees half of the file, and only its owner can read it.
inline void replace_file(const std::filesystem::path &path, const std::string &bytes)
{
    using std::filesystem::perms;
    const auto draft = path.parent_path() / (random_id() + ".keys");
    std::ofstream file(draft, std::ios::binary);
    std::filesystem::permissions(draft, perms::owner_read | perms::owner_write);
    if (!(file << bytes).flush())
    {
        throw std::runtime_error("Could not write " + draft.string());
    }
    file.close();
    std::filesystem::rename(draft, path);
}

template <typename T>
struct Shelf
{
    virtual ~Shelf() = default;
    // One more than there is room for pushes out what was used least recently.
    virtual void put(const std::string &name, T value) = 0;
    virtual std::optional<T> get(const std::string &name) = 0;
    virtual void remove(const std::string &name) = 0;
    // Removes what is too old.
    virtual void sweep() = 0;
};

template <typename T>
class MemoryShelf : public Shelf<T>
{
public:
    MemoryShelf(std::size_t most, double seconds) : most_(most), lifetime_(seconds)
    {}

    void put(const std::string &name, T value) override
    {
        remove(name);
        entries_.push_front({name, std::move(value), std::chrono::steady_clock::now()});
        sweep();
    }

    std::optional<T> get(const std::string &name) override
    {
        for (auto entry = entries_.begin(); entry != entries_.end(); ++entry)
        {
            if (entry->name == name)
            {
                entry->used_at = std::chrono::steady_clock::now();
                entries_.splice(entries_.begin(), entries_, entry);
                return entry->value;
            }
        }
        return std::nullopt;
    }

    void remove(const std::string &name) override
    {
        entries_.remove_if([&](const Entry &entry) { return entry.name == name; });
    }

    void sweep() override
    {
        const auto now = std::chrono::steady_clock::now();
        entries_.remove_if([&](const Entry &entry) { return now - entry.used_at > lifetime_; });
        entries_.resize(std::min(entries_.size(), most_));
    }

private:
    struct Entry
    {
        std::string name;
        T value;
        std::chrono::steady_clock::time_point used_at;
    };

    std::size_t most_;
    std::chrono::duration<double> lifetime_;
    std::list<Entry> entries_;
};

// A file for each name. Several servers can share the folder, so any file can vanish at any time.
class FolderShelf : public Shelf<std::string>
{
public:
    FolderShelf(std::filesystem::path folder, std::size_t most, double seconds)
        : folder_(std::move(folder)), most_(most), lifetime_(seconds)
    {
        std::filesystem::create_directories(folder_);
    }

    void put(const std::string &name, std::string value) override
    {
        replace_file(folder_ / name, value);
        sweep();
    }

    std::optional<std::string> get(const std::string &name) override
    {
        return file_bytes(folder_ / name);
    }

    void remove(const std::string &name) override
    {
        std::filesystem::remove(folder_ / name);
    }

    void sweep() override
    {
        std::vector<std::pair<std::filesystem::file_time_type, std::string>> files;
        for (const auto &file : std::filesystem::directory_iterator(folder_))
        {
            std::error_code has_vanished;
            const auto written_at = file.last_write_time(has_vanished);
            if (!has_vanished)
            {
                files.emplace_back(written_at, file.path().filename().string());
            }
        }
        std::sort(files.rbegin(), files.rend());
        const auto now = std::filesystem::file_time_type::clock::now();
        for (std::size_t rank = 0; rank < files.size(); rank++)
        {
            if (rank >= most_ || now - files[rank].first > lifetime_)
            {
                remove(files[rank].second);
            }
        }
    }

private:
    std::filesystem::path folder_;
    std::size_t most_;
    std::chrono::duration<double> lifetime_;
};
