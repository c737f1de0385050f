// The devices that the conformance suite runs on: those in TRIFID_TEST_DEVICES, or else all but the check device.
#pragma once

#include "tests/support/testing.hpp"

namespace conformance {

std::vector<std::string> device_ids();

class OnDevice : public testing::TestWithParam<std::string> {};

std::string test_name(const testing::TestParamInfo<std::string> &info);

} // namespace conformance

#define ON_EVERY_DEVICE(suite) \
    INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(conformance::device_ids()), conformance::test_name)
