// Spreads one bright pixel over 3 by 3.
#include <cstdio>
#include <trifid/trifid.hpp>

int main()
{
    float pixels[5][7] = {}, smooth[5][7];
    pixels[2][3] = 9;
    try {
        const auto box = trifid::Array::made_by(trifid_profile_create, "box:3", 2);
        trifid::convolve(trifid::View(pixels[0], {5, 7}), box.view(), trifid::View(smooth[0], {5, 7}));
        std::printf("%.3f %.3f\n", smooth[1][2], smooth[1][1]); // 1.000 0.000
    } catch (const trifid::Error &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
