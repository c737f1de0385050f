// trifid convolve: its options, its files, and what it refuses.
#include <fitsio.h>

#include <fstream>

#include "tests/cli/program.hpp"
#include "tests/support/images.hpp"

namespace {

using oracle::Image;
using support::mentions;
using trifid::ConvolveOptions;

std::string public_image(const std::string &name)
{
    return "'" + support::data_file("images/" + name) + "'";
}

/// A header of these cards, less its END.
std::string header_of(const std::vector<std::string> &cards)
{
    std::string bytes;
    for (const std::string &card : cards) bytes += card + std::string(80 - card.size(), ' ');
    return bytes + "END" + std::string(2877 - bytes.size(), ' ');
}

class Convolve : public cli_test::Program {
protected:
    Convolve()
    {
        image.values[77] = NAN;
        image.values[500] = INFINITY;
        save(image, "image.fits");
        save(kernel, "kernel.fits");
    }

    void save(const Image &pixels, const std::string &name) const
    {
        trifid::Array(pixels.view(), {}, TRIFID_TYPE_FLOAT32).save_fits(scratch.path(name));
    }

    [[nodiscard]] Image result(const std::string &arguments, const std::string &prefix = "") const
    {
        const cli_test::Outcome run = trifid("convolve " + arguments + " -o out.fits", prefix);
        EXPECT_EQ(run.status, 0) << arguments << ": " << run.err;
        return oracle::read_image(scratch.path("out.fits"));
    }

    /// The cards of every header, each on a line.
    [[nodiscard]] static std::string cards_in(const std::string &path)
    {
        fitsfile *file = nullptr;
        int status = 0, count = 0;
        std::string cards = "\n";
        char card[FLEN_CARD];
        for (fits_open_diskfile(&file, path.c_str(), READONLY, &status); status == 0;
             fits_movrel_hdu(file, 1, nullptr, &status)) {
            fits_get_hdrspace(file, &count, nullptr, &status);
            for (int at = 1; at <= count && fits_read_record(file, at, card, &status) == 0; at++)
                cards += card + std::string("\n");
        }
        EXPECT_EQ(status, END_OF_FILE) << path;
        fits_close_file(file, &(status = 0));
        return cards;
    }

    oracle::Random random{1};
    Image image = oracle::random_image({36, 50}, 1, 2, random),
          kernel = oracle::separable_kernel({5, 4}, 0.1, 1, random);
};

TEST_F(Convolve, EachOptionMeansWhatItSays)
{
    kernel = oracle::read_image(scratch.path("kernel.fits"));
    using Change = void (*)(ConvolveOptions &);
    const std::vector<std::pair<std::string, Change>> cases = {
        {"", [](auto &) {}},
        {"--domain=frequency --numthreads=1", [](auto &) {}},
        {"--domain spatial --method separable", [](auto &) {}},
        {"--numchannels=2,3 --workoverch", [](auto &) {}},
        {"--numchannels=2,3", [](auto &o) { o.fits_channels[0] = 2, o.fits_channels[1] = 3; }},
        {"--noedgecorrection", [](auto &o) { o.blanks = TRIFID_BLANKS_FILL; }},
        {"--nokernelflip --nokernelnorm", [](auto &o) { o.no_flip = o.no_normalize = 1; }},
        {"--conv-on-blank --boundary mirror",
         [](auto &o) { o.convolve_blanks = 1, o.boundary = TRIFID_BOUNDARY_MIRROR; }},
        {"--blanks propagate --boundary wrap",
         [](auto &o) { o.blanks = TRIFID_BLANKS_PROPAGATE, o.boundary = TRIFID_BOUNDARY_WRAP; }},
        {"--like astropy",
         [](auto &o) { o.boundary = TRIFID_BOUNDARY_FILL, o.convolve_blanks = o.infinity_is_data = 1; }},
        {"--like astropy --keep-blanks --infinity blank --fill-value -3",
         [](auto &o) { o.boundary = TRIFID_BOUNDARY_FILL, o.fill_value = -3; }}};
    for (const auto &[words, change] : cases) {
        ConvolveOptions options;
        change(options);
        EXPECT_TRUE(support::within(result("image.fits -k kernel.fits " + words).values,
                                    oracle::convolve(image, kernel, options), 1e-5))
            << words;
    }
    EXPECT_TRUE(support::within(result("image.fits -k kernel.fits --type float64").values,
                                oracle::convolve(image, kernel, ConvolveOptions()), 1e-10));
}

TEST_F(Convolve, ABuiltInKernelFitsTheImage)
{
    const Image cube = oracle::random_image({7, 8, 9}, 1, 2, random), row = oracle::random_image({30}, 1, 2, random);
    save(cube, "cube.fits");
    save(row, "row.fits");
    const std::vector<std::tuple<std::string, const Image *, oracle::Shape>> cases = {
        {"cube.fits", &cube, {1, 3, 3}},
        {"cube.fits --axis 3", &cube, {3, 1, 1}},
        {"cube.fits --kernel-axes 3", &cube, {3, 3, 3}},
        {"row.fits", &row, {3}}};
    for (const auto &[words, pixels, taps] : cases)
        EXPECT_TRUE(support::within(result(words + " -k box:3").values,
                                    oracle::convolve(*pixels, oracle::filled(taps, 1), ConvolveOptions()), 1e-5))
            << words;
}

TEST_F(Convolve, PiecesGiveWhatTheWholeDoes)
{
    Image cube = oracle::random_image({12, 44, 150}, 1, 2, random), mask = oracle::filled(cube.shape, 0);
    save(cube, "cube.fits");
    for (std::size_t at = 0; at < mask.values.size(); at += 101) mask.values[at] = 7, cube.values[at] = NAN;
    save(mask, "mask.fits");
    const std::vector<std::string> boundaries = {"ignore", "fill", "extend", "wrap", "reflect", "mirror"};
    for (std::size_t k = 0; k < boundaries.size(); k++) {
        const Image taps = oracle::random_image({k % 2 == 0 ? 4 : 1, k == 2 ? 1 : 5, k == 2 ? 1 : 3}, 0.1, 1, random);
        save(taps, "taps.fits");
        ConvolveOptions options;
        options.boundary = static_cast<trifid_boundary>(k);
        std::string words = "cube.fits -k taps.fits --mask mask.fits --boundary " + boundaries[k];
        if (k >= 3)
            words += " --numchannels 3,2,2 --method fft", options.fits_channels[0] = 3,
                                                          options.fits_channels[1] = options.fits_channels[2] = 2;
        const auto exact = oracle::convolve(cube, taps, options);
        for (const char *limit : {"1GB", "400kB", "20kB"})
            EXPECT_TRUE(support::within(result(words + " --memory-limit " + limit).values, exact, 1e-5))
                << words << " " << limit;
    }
}

/// The file is sparse, and the output goes down a pipe, so that no disk has to hold either.
TEST_F(Convolve, OffsetsPassTwoToTheThirtyOneBytesInLittleMemory)
{
    constexpr std::int64_t side = 23171, spike = (side - 3) * side + side - 4;
    scratch.write("vast.fits", header_of({"SIMPLE  =                    T", "BITPIX  =                  -32",
                                          "NAXIS   =                    2", "NAXIS1  =                23171",
                                          "NAXIS2  =                23171"}));
    std::filesystem::resize_file(scratch.path("vast.fits"), 2880 + (4 * side * side + 2879) / 2880 * 2880);
    std::fstream(scratch.path("vast.fits")).seekp(2880 + 4 * spike).put(0x40); // 2
    save({{1, 2}, {1, 4}}, "pair.fits");
    const auto run = trifid("convolve vast.fits -k pair.fits --nokernelnorm --noedgecorrection --device cpu -o - | cmp "
                            "-l -i 2880 - vast.fits",
                            "ulimit -d 500000; OMP_NUM_THREADS=2");
    EXPECT_EQ(support::number_rows(run.out),
              (std::vector<std::vector<double>>{{4 * spike - 3, 100, 0}, {4 * spike + 1, 101, 100}}))
        << run.err; // 2 and 8, in octal
}

TEST_F(Convolve, TheHeaderCarriesOverButForStaleCards)
{
    SKIP_WITHOUT_DATA();
    for (const char *name :
         {"sip-wcs.fits", "ngc6946.fits", "m13.fits", "m13_rice.fits", "derived_bolocam_rice.fits.fz"}) {
        SCOPED_TRACE(name);
        const std::string path = support::data_file("images/") + name;
        EXPECT_TRUE(support::matches(result(public_image(name) + " -k box:1").values, oracle::read_image(path).values));
        const std::string cards = cards_in(scratch.path("out.fits"));
        for (const char *stale : {"BZERO ", "BSCALE ", "BLANK ", "CHECKSUM", "DATASUM", "ZIMAGE", "ZTILE", "TFORM",
                                  "ZHECKSUM", "ZDITHER", "XTENSION"})
            EXPECT_EQ(cards.find(std::string("\n") + stale), std::string::npos) << stale;
        EXPECT_TRUE(mentions(
            cards, {"\nBITPIX  =                  -32", "\nHISTORY Written by Trifid", "\nHISTORY Kernel: box:1"}));
        std::istringstream original(cards_in(path));
        int kept = 0;
        for (std::string card; std::getline(original, card);) {
            if (!card.starts_with("CR") && !card.starts_with("CD") && !card.starts_with("A_") &&
                !card.starts_with("HISTORY"))
                continue;
            EXPECT_TRUE(mentions(cards, {"\n" + card + "\n"}));
            kept++;
        }
        EXPECT_GE(kept, 4);
    }
}

TEST_F(Convolve, HdusAreChosenByNumberOrName)
{
    SKIP_WITHOUT_DATA();
    const std::string words = public_image("o4sp040b0_raw.fits") + " -k box:1";
    const Image first = result(words);
    EXPECT_TRUE(mentions(cards_in(scratch.path("out.fits")), {"\nTELESCOP= 'HST'", "\nEXTNAME = 'SCI"}));
    EXPECT_EQ(result(words + " --hdu sci").values, first.values);
    EXPECT_NE(result(words + " -h4").values, first.values);
    EXPECT_TRUE(refuses("convolve " + words + " --hdu 0", 1, {"no image in HDU 0", "1 (SCI,1), 4 (SCI,2)"}));
    EXPECT_TRUE(refuses("convolve " + words + " --hdu 9", 1, {"no HDU '9'"}));
    EXPECT_TRUE(refuses("convolve image.fits -k kernel.fits --khdu 1", 1, {"kernel.fits has no HDU '1'"}));
}

TEST_F(Convolve, CompressedFilesStreamInPieces)
{
    SKIP_WITHOUT_DATA();
    const Image whole = oracle::read_image(support::data_file("images/derived_bolocam_rice.fits.fz"));
    EXPECT_EQ(std::ranges::count_if(whole.values, [](double pixel) { return std::isnan(pixel); }), 20399);
    EXPECT_TRUE(support::within(
        result(public_image("derived_bolocam_rice.fits.fz") + " -k kernel.fits --memory-limit 100kB").values,
        oracle::convolve(whole, kernel, ConvolveOptions()), 1e-5));
}

TEST_F(Convolve, GzipAndPipesAreRead)
{
    const Image expected = result("image.fits -k kernel.fits");
    EXPECT_TRUE(
        support::matches(result("image.fits.gz -k kernel.fits", "gzip -k image.fits;").values, expected.values));
    EXPECT_TRUE(support::matches(result("- -k kernel.fits", "cat image.fits |").values, expected.values));
    EXPECT_EQ(trifid("convolve image.fits.gz -k kernel.fits", "TMPDIR=.").status, 0);
    EXPECT_EQ(scratch.names(), (std::vector<std::string>{"image.fits", "image.fits.gz", "image_convolved.fits",
                                                         "kernel.fits", "out.fits"}));
    std::filesystem::resize_file(scratch.path("image.fits.gz"), 3000);
    EXPECT_TRUE(refuses("convolve image.fits.gz -k box:3", 1, {"image.fits.gz", "cut short"}, "TMPDIR=."));
}

TEST_F(Convolve, ANameIsOnlyAName)
{
    const Image expected = result("image.fits -k kernel.fits");
    for (const std::string name : {"a[1].fits", "!a.fits", "-a.fits", "a.fits+1", "mem:", "a(b).fits", " a\n'.fits "}) {
        const support::Variable variable("NAME", name.c_str());
        save(image, name);
        save(kernel, name + "k");
        const auto run = trifid(R"(convolve --kernel="${NAME}k" --output="${NAME}o" -- "$NAME")");
        ASSERT_EQ(run.status, 0) << name << ": " << run.err;
        EXPECT_TRUE(support::matches(oracle::read_image(scratch.path(name + "o")).values, expected.values));
    }
}

TEST_F(Convolve, BadFilesAreRefused)
{
    const std::string whole = support::read_file(scratch.path("image.fits"));
    scratch.write("old.fits", "kept");
    const auto refuses_file = [&](const std::string &contents, const std::string &phrase) {
        scratch.write("bad.fits", contents);
        return refuses("convolve bad.fits -k kernel.fits -o old.fits", 1, {"bad.fits", phrase}) &&
               refuses("convolve image.fits -k bad.fits -o old.fits", 1, {"bad.fits", phrase});
    };
    EXPECT_TRUE(refuses_file("", "not a FITS file"));
    EXPECT_TRUE(refuses_file("<html>Not found</html>", "not a FITS file"));
    EXPECT_TRUE(refuses_file(whole.substr(0, 1000), "truncated"));
    EXPECT_TRUE(refuses_file(whole.substr(0, 6000), "truncated"));
    const std::string simple = "SIMPLE  =                    T", bytes = "BITPIX  =                    8";
    EXPECT_TRUE(refuses_file(header_of({simple, bytes, "NAXIS   =                    2",
                                        "NAXIS1  =           4000000000", "NAXIS2  =           4000000000"}),
                             "claims"));
    ASSERT_EQ(
        trifid("spectrum co.par --range 2100 2101 -o table.fits", "\"$TRIFID_PROGRAM\" example co -o co.par;").status,
        0);
    EXPECT_TRUE(refuses_file(support::read_file(scratch.path("table.fits")), "a table, not an image"));
    EXPECT_TRUE(refuses("convolve absent.fits -k box:3", 1, {"cannot read absent.fits"}));
    EXPECT_TRUE(
        refuses("convolve image.fits -k box:3 --mask kernel.fits", 2, {"the mask kernel.fits", "4 x 5", "50 x 36"}));
    save({{1, 3}, {1, -2, 1}}, "slope.fits");
    EXPECT_TRUE(refuses("convolve image.fits -k slope.fits", 2, {"sums to zero", "--nokernelnorm --noedgecorrection"}));
}

TEST_F(Convolve, DamagedTilesAreRefused)
{
    const auto refuses_card = [&](const char *packing, const std::string &card, const std::string &phrase) {
        EXPECT_EQ(trifid("convolve packed.fz -k box:3",
                         std::string("rm -f packed.fz; fpack ") + packing + " -O packed.fz image.fits;")
                      .status,
                  0);
        std::string bytes = support::read_file(scratch.path("packed.fz"));
        scratch.write("packed.fz", bytes.replace(bytes.rfind(card.substr(0, 9)), card.size(), card));
        return refuses("convolve packed.fz -k box:3", 1, {"packed.fz is damaged", phrase});
    };
    if (trifid("--version", "command -v fpack >/dev/null &&").status != 0) GTEST_SKIP() << "fpack is not installed";
    EXPECT_TRUE(refuses_card("-r", "ZTILE1  =                    0", "ZTILE1"));
    EXPECT_TRUE(refuses_card("-r", "ZVAL1   =                    0", "ZVAL1"));
    EXPECT_TRUE(refuses_card("-r", "PCOUNT  =                   10", "outside"));
    EXPECT_TRUE(refuses_card("-h", "ZNAXIS1 =                   20", "wrong size"));
}

TEST_F(Convolve, ScalingThatCannotBeReadIsRefused)
{
    for (const std::string card : {"BLANK   = 3.5", "BZERO   = 'none'", "BSCALE  = 1,5"}) {
        scratch.write("odd.fits",
                      header_of({"SIMPLE  =                    T", "BITPIX  =                    8",
                                 "NAXIS   =                    1", "NAXIS1  =                 2880", card}) +
                          std::string(2880, 3));
        EXPECT_TRUE(refuses("convolve odd.fits -k box:3", 1, {card.substr(0, 5), "should hold"}));
    }
}

TEST_F(Convolve, FaintFloat32PixelsKeepTheirDigits)
{
    Image faint = oracle::random_image({40, 40}, 1e-34, 2e-34, random),
          wings = oracle::random_image({15, 15}, 1e-7, 1e-6, random);
    for (int y = 12; y < 25; y++) std::fill_n(faint.values.begin() + y * 40 + 12, 13, NAN);
    wings.values[112] = 1;
    save(faint, "faint.fits");
    save(wings, "wings.fits");
    ConvolveOptions options;
    options.convolve_blanks = 1;
    const auto exact = oracle::convolve(faint, wings, options);
    EXPECT_TRUE(
        support::within(result("faint.fits -k wings.fits --conv-on-blank --domain spatial").values, exact, 1e-5));
    EXPECT_EQ(trifid::Fits(scratch.path("out.fits")).view().type, TRIFID_TYPE_FLOAT32);
    const trifid::Array narrow(faint.view(), {}, TRIFID_TYPE_FLOAT32);
    trifid::convolve(narrow.view(), wings.view(), narrow.view(), options);
    narrow.download(faint.view());
    EXPECT_TRUE(support::within(faint.values, exact, 1e-5));
}

TEST_F(Convolve, AMaskOfOnePlaneServesACube)
{
    Image cube = oracle::random_image({1, 5, 8, 9}, 1, 2, random), mask = oracle::filled({8, 9}, 0);
    save(cube, "cube.fits");
    mask.values[20] = 1;
    save(mask, "mask.fits");
    for (int plane = 0; plane < 5; plane++) cube.values[plane * 72 + 20] = NAN;
    EXPECT_TRUE(support::within(result("cube.fits -k box:3,3,3 --mask mask.fits").values,
                                oracle::convolve(cube, oracle::filled({1, 3, 3, 3}, 1), ConvolveOptions()), 1e-5));
    EXPECT_TRUE(refuses("convolve cube.fits -k box:3 --axis 4", 2, {"axis 4", "one pixel"}));
}

TEST_F(Convolve, AnArrayIsSavedWithAnotherFilesHeader)
{
    trifid::Array(image.view()).save_fits(scratch.path("first.fits"), "the first");
    const trifid::Fits first(scratch.path("first.fits"));
    trifid::Array(first).save_fits(scratch.path("second.fits"), "the\nsecond", &first);
    EXPECT_TRUE(
        mentions(cards_in(scratch.path("second.fits")), {"\nHISTORY the first\n", "\nHISTORY the\\x0asecond\n"}));
}

TEST_F(Convolve, AFileThatLacksOnlyItsFinalPaddingIsRead)
{
    const Image expected = result("image.fits -k box:3");
    std::filesystem::resize_file(scratch.path("image.fits"), 2880 + 4 * image.values.size());
    EXPECT_TRUE(support::matches(result("image.fits -k box:3").values, expected.values));
}

TEST_F(Convolve, BadOutputsAreRefused)
{
    std::filesystem::create_symlink("image.fits", scratch.path("link.fits"));
    for (const char *output : {"image.fits", "./link.fits", "kernel.fits"})
        EXPECT_TRUE(refuses(std::string("convolve image.fits -k kernel.fits -o ") + output, 2, {"already an input"}));
    EXPECT_ERROR(trifid::convolve(trifid::Fits(scratch.path("image.fits")), kernel.view(),
                                  trifid::ConvolveOutput(scratch.path("link.fits").c_str())),
                 TRIFID_ERROR_ARGUMENT, "already an input");
    scratch.write("old.fits", "kept");
    EXPECT_TRUE(refuses("convolve image.fits -k box:3 -o old.fits --device cpu", 1,
                        {"cannot write old.fits", "free some space"}, "ulimit -f 8;"));
    EXPECT_TRUE(refuses("convolve image.fits -k box:3 -o /dev/full", 1, {"No space left"}));
    EXPECT_TRUE(refuses("convolve image.fits -k box:3 -o absent/out.fits", 1, {"cannot write absent/out.fits"}));
    EXPECT_TRUE(refuses("convolve image.fits -k box:3 -o out.fits.gz", 2, {"plain FITS"}));
    EXPECT_TRUE(refuses("convolve image.fits -k box:3 --plot out.pdf", 2, {".svg or .png"}));
    EXPECT_TRUE(refuses("convolve image.fits -k box:3 -o a.png --plot a.png", 2, {"already"}));
}

TEST_F(Convolve, MisuseIsRefused)
{
    for (const auto &[words, phrase] :
         std::vector<std::pair<std::string, std::string>>{{"--boundary nearest", "extend"},
                                                          {"--domain spatial --method fft", "contradict"},
                                                          {"--conv-on-blank --keep-blanks", "contradict"},
                                                          {"--fill-value 2", "fill nothing"},
                                                          {"--numchannels 3,1", "50 pixels"},
                                                          {"--axis 3", "no axis 3"},
                                                          {"--type int16", "float32"},
                                                          {"--memory-limit 200", "200MB"}})
        EXPECT_TRUE(refuses("convolve image.fits -k box:3 " + words, 2, {phrase})) << words;
}

TEST_F(Convolve, AnInterruptLeavesNothingBehind)
{
    ASSERT_EQ(trifid("example field --size 1500").status, 0);
    EXPECT_TRUE(
        refuses("convolve field.fits -k moffat:60 --method direct --device cpu --memory-limit 10MB &"
                " while kill -0 $! && ! ls -l /proc/$!/fd | grep -q '/#\\|/.trifid-'; do sleep 0.01; done 2>/dev/null;"
                " kill $!; wait $!",
                128 + SIGTERM, {}));
}

TEST_F(Convolve, TheExampleIsComparedAcrossDevices)
{
    ASSERT_EQ(trifid("example field --size 200,100").status, 0);
    const Image field = oracle::read_image(scratch.path("field.fits"));
    EXPECT_EQ(field.shape, (oracle::Shape{100, 200}));
    EXPECT_GT(std::ranges::count_if(field.values, [](double pixel) { return std::abs(pixel - 100) < 20; }), 17000);
    EXPECT_GT(std::ranges::count_if(field.values, [](double pixel) { return pixel > 160; }), 5);
    const auto run = trifid("compare --devices cpu,cpu convolve field.fits -k airy:3");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_TRUE(mentions(run.out, {"(reference)", "x  ", " 0\n"}));
}

} // namespace
