// Loads a list once, and computes its spectrum at one temperature after another.
#include <cstdio>
#include <trifid/trifid.hpp>

int main(int argc, char **argv)
{
    try {
        const trifid::Lines lines(std::vector<std::string>(argv + 1, argv + argc));
        trifid::SpectrumPlan plan(lines, trifid::SpectrumOptions(2000, 2300, 0.01));
        trifid::Spectrum k;
        for (const double kelvin : {500, 1000, 1500}) k = trifid::Spectrum(plan, {{kelvin, 1, 0.01}});
        std::printf("k(%.2f cm-1) = %.4f cm-1\n", k.axis()[20316], k.values()[20316]);
    } catch (const trifid::Error &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
