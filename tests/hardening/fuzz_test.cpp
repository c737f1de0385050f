// The fuzzers' seeds are sound, and the inputs that once found a fault no longer do.
#include "tests/fuzz/targets.hpp"
#include "tests/support/testing.hpp"

namespace {

TEST(Fuzzing, EachTargetAcceptsItsSeeds)
{
    for (const fuzz::Target &target : fuzz::targets())
        for (const std::string &seed : target.seeds()) EXPECT_NO_THROW(target.read(seed)) << target.name;
}

TEST(Fuzzing, SigningLeavesASoundListAsItIs)
{
    for (const std::string &list : std::ranges::find(fuzz::targets(), "packed", &fuzz::Target::name)->seeds())
        EXPECT_TRUE(fuzz::signed_anew(list) == list);
}

TEST(Fuzzing, WhatItFoundIsRefused)
{
    const char *top = std::getenv("TOP_SOURCE");
    ASSERT_NE(top, nullptr);
    int inputs = 0;
    for (const auto &file : std::filesystem::directory_iterator(std::string(top) + "/tests/fuzz/found"))
        for (const fuzz::Target &target : fuzz::targets())
            if (file.path().filename().string().starts_with(target.name + "-")) {
                EXPECT_FALSE(target.accepts(support::read_file(file.path()))) << file;
                inputs++;
            }
    EXPECT_GT(inputs, 0);
}

} // namespace
