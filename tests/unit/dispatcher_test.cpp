// Choosing a device, among made-up backends, and the cache of compiled programs.
#include "backends/disk_cache.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/error.hpp"
#include "tests/support/testing.hpp"

namespace trifid {
namespace {

int drivers_started = 0;

DeviceInfo named(const char *name, DeviceKind kind)
{
    DeviceInfo info;
    info.name = name;
    info.kind = kind;
    return info;
}

template <Survey (*result)()> Survey counted()
{
    drivers_started++;
    return result();
}

Survey host()
{
    return {{named("Some Xeon", DeviceKind::cpu)}, ""};
}
Survey two_cards()
{
    return {{named("Big Card", DeviceKind::gpu), named("Small Card", DeviceKind::gpu)}, ""};
}
Survey no_driver()
{
    return {{}, "no driver"};
}
Survey broken()
{
    throw BackendError(BackendError::Kind::failed, "the driver crashed");
}
Survey no_real_gpu()
{
    return {{named("Simulator", DeviceKind::other), named("pthread Xeon", DeviceKind::cpu)}, ""};
}
Survey mixed()
{
    return {{named("Simulator", DeviceKind::other), named("Big Card", DeviceKind::gpu)}, ""};
}

template <Survey (*cuda)(), Survey (*opencl)()> std::string chosen(const char *name)
{
    const Backend backends[] = {
        {"cpu", host, nullptr}, {"cuda", counted<cuda>, nullptr}, {"opencl", counted<opencl>, nullptr}};
    return choose_device(requested_device(name), backends).id;
}

TEST(Dispatcher, AutoTakesARealGpuOrElseTheCpu)
{
    EXPECT_EQ((chosen<two_cards, mixed>("auto")), "cuda:0");
    EXPECT_EQ((chosen<no_driver, mixed>("auto")), "opencl:1");
    EXPECT_EQ((chosen<broken, no_real_gpu>("auto")), "cpu");
}

template <int FirstBus> Survey twin_cards()
{
    Survey found = {{named("Card", DeviceKind::gpu), named("Card", DeviceKind::gpu)}, ""};
    for (int k = 0; k < 2; k++) found.devices[k].slot = pci_slot(0, FirstBus + k, 0);
    return found;
}

template <Survey (*cuda)(), Survey (*opencl)()> std::string team(const char *names)
{
    const Backend backends[] = {{"cpu", host, nullptr}, {"cuda", cuda, nullptr}, {"opencl", opencl, nullptr}};
    std::string ids;
    for (const DeviceEntry &member : choose_team(requested_device(names), backends)) ids += member.id + " ";
    return ids;
}

TEST(Dispatcher, ATeamHasNoCardTwice)
{
    EXPECT_EQ((team<twin_cards<1>, twin_cards<1>>("all")), "cuda:0 cuda:1 cpu ");
    EXPECT_EQ((team<twin_cards<1>, twin_cards<2>>("ALL")), "cuda:0 cuda:1 opencl:1 cpu ");
    EXPECT_EQ((team<two_cards, mixed>("all")), "cuda:0 cuda:1 cpu "); // by its name, if no slot is known
    EXPECT_EQ((team<no_driver, no_real_gpu>("all")), "cpu ");
    EXPECT_EQ((team<no_driver, no_real_gpu>("cpu, opencl:1")), "cpu opencl:1 ");
    EXPECT_EQ((team<twin_cards<1>, twin_cards<1>>("cpu,cuda:1,opencl:1,gpu,cuda:1")), "cuda:1 cuda:0 cpu ");
    EXPECT_THROW((team<no_driver, no_real_gpu>("cpu,cuda")), Error);
}

TEST(Dispatcher, NamesWorkInAnyLetterCase)
{
    for (const auto &[name, id] : {std::pair("CPU", "cpu"),
                                   {"Gpu", "cuda:0"},
                                   {"CUDA", "cuda:0"},
                                   {" cuda:1 ", "cuda:1"},
                                   {"OpenCL", "opencl:1"},
                                   {"opencl:0", "opencl:0"},
                                   {"small", "cuda:1"},
                                   {"XEON", "cpu"}})
        EXPECT_EQ((chosen<two_cards, mixed>(name)), id);
}

TEST(Dispatcher, AnArgumentWinsOverTheEnvironment)
{
    const support::Variable variable("TRIFID_DEVICE", "opencl");
    EXPECT_EQ(requested_device("cpu"), "cpu");
    EXPECT_EQ(requested_device(nullptr), "opencl");
    const support::Variable empty("TRIFID_DEVICE", "");
    EXPECT_EQ(requested_device(""), "auto");
}

TEST(Dispatcher, TheCpuStartsNoDriver)
{
    drivers_started = 0;
    EXPECT_EQ((chosen<two_cards, mixed>("cpu")), "cpu");
    EXPECT_EQ(drivers_started, 0);
}

TEST(Dispatcher, AnAbsentDeviceSaysWhyAndListsThosePresent)
{
    EXPECT_ERROR((chosen<no_driver, mixed>("cuda")), TRIFID_ERROR_NO_DEVICE, "no driver", "cpu (Some Xeon)",
                 "opencl:1 (Big Card)");
    EXPECT_ERROR((chosen<broken, no_real_gpu>("gpu")), TRIFID_ERROR_NO_DEVICE, "the driver crashed",
                 "none of its devices is a GPU");
    EXPECT_ERROR((chosen<two_cards, mixed>("cuda:2")), TRIFID_ERROR_NO_DEVICE, "cuda has 2 devices");
    EXPECT_ERROR((chosen<two_cards, mixed>("cuda:-1")), TRIFID_ERROR_NO_DEVICE, "numbered from 0");
    EXPECT_ERROR((chosen<two_cards, mixed>("tpu")), TRIFID_ERROR_NO_DEVICE, "'tpu'");
}

TEST(DiskCache, ReturnsOnlyAWholeEntryWithItsOwnKey)
{
    const support::Scratch scratch;
    const support::Variable folder("TRIFID_CACHE_DIR", scratch.path().c_str());
    const DiskCacheEntry entry("key");
    EXPECT_EQ(entry.read(), "");
    entry.write("a program");
    EXPECT_EQ(entry.read(), "a program");
    EXPECT_EQ(DiskCacheEntry("another key").read(), "");
    const std::string name = scratch.names().at(0), stored = support::read_file(scratch.path(name));
    scratch.write(name, stored.substr(0, stored.size() - 1));
    EXPECT_EQ(entry.read(), "");

    const support::Variable unwritable("TRIFID_CACHE_DIR", scratch.path(name + "/below").c_str());
    DiskCacheEntry("key").write("a program");
    EXPECT_EQ(DiskCacheEntry("key").read(), "");
}

} // namespace
} // namespace trifid
