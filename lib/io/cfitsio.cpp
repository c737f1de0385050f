// What every use of CFITSIO needs.
#include "io/cfitsio.hpp"

namespace trifid {

std::unique_lock<std::recursive_mutex> lock_cfitsio()
{
    static std::recursive_mutex mutex;
    return std::unique_lock(mutex);
}

std::string take_fits_error(int status)
{
    char reason[FLEN_STATUS];
    fits_get_errstatus(status, reason);
    fits_clear_errmsg();
    return reason;
}

} // namespace trifid
