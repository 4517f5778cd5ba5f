#include "engine/live/system/files.h"
#include "engine/live/worker/object_cache.h"
#include "tests/support/scratch.h"

#include <gtest/gtest.h>

namespace lw {
namespace {

TEST(DiskCache, KeepsBytesForOtherProcesses) {
    const Scratch scratch;
    const std::string object("\n\0code", 6);
    ObjectCache writer(ObjectCache::default_folder());
    writer.keep("key", object);
    writer.flush();
    ObjectCache reader(scratch.path("cache/loopwright/objects"));
    EXPECT_EQ(reader.find("key"), object);
    EXPECT_EQ(reader.find("other"), std::nullopt);
}

TEST(DiskCache, TakesADamagedOrForeignFileAsMissing) {
    const Scratch scratch;
    ObjectCache cache(scratch.path());
    cache.keep("key", "code");
    cache.flush();
    const std::string file = read_file(scratch.path("key"));
    scratch.write("other", file);
    EXPECT_EQ(cache.find("other"), std::nullopt);
    for (const std::string& bytes :
         {replaced(file, "code", "cods"), replaced(file, "object 1", "object 2"), std::string()}) {
        scratch.write("key", bytes);
        EXPECT_EQ(cache.find("key"), std::nullopt) << bytes;
    }
}

TEST(DiskCache, PastItsCapacityDropsWhatWasUsedLongestAgo) {
    const Scratch scratch;
    ObjectCache cache(scratch.path(), 4000);
    const auto add = [&](const std::string& key, int hours_ago) {
        cache.keep(key, std::string(1000, 'x'));
        cache.flush();
        const auto then = std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours_ago);
        std::filesystem::last_write_time(scratch.path(key), then);
    };
    add("first", 3);
    add("second", 2);
    add("third", 1);
    EXPECT_TRUE(cache.find("first"));
    add("fourth", 0);
    EXPECT_FALSE(cache.find("second"));
    EXPECT_TRUE(cache.find("first") && cache.find("third") && cache.find("fourth"));
}

TEST(DiskCache, DoesWithoutAFolderThatItCannotMake) {
    const Scratch scratch;
    ObjectCache cache(scratch.write("file", "") + "/objects");
    cache.keep("key", "code");
    cache.flush();
    EXPECT_EQ(cache.find("key"), std::nullopt);
}

} // namespace
} // namespace lw
