// How a call ends, with or without exceptions.
#ifndef SUPERPIX_RESULT_HPP
#define SUPERPIX_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "../superpix.h"
#include "standard.hpp"

namespace superpix {

struct Error : std::runtime_error {
    Error(spx_status code, const std::string &message) : runtime_error(message), status(code) {}

    spx_status status;
};

struct [[nodiscard]] Result {
    spx_status status = SPX_STATUS_OK;
    /// The call's number or, on failure, the amount that the status documents.
    size_t amount = 0;

    explicit operator bool() const { return status == SPX_STATUS_OK; }

    std::string message() const {
        char text[192];
        spx_status_describe(status, amount, text, sizeof text);
        return text;
    }

    /// The call's number. A failure throws `Error` or, with exceptions off, prints and aborts.
    size_t value() const {
        if (*this) return amount;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        throw Error(status, message());
#else
        std::fprintf(stderr, "superpix: %s\n", message().c_str());
        std::abort();
#endif
    }
};

namespace detail {

/// Calls a C function whose last parameter gets its number.
template <class Function, class... Arguments>
Result call(Function function, Arguments... arguments) {
    Result result;
    result.status = function(arguments..., &result.amount);
    return result;
}

}  // namespace detail

}  // namespace superpix

#endif
