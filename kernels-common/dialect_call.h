/* Calls a kernel that was compiled for the host, with its arguments given by their addresses. */
#ifndef TF_DIALECT_CALL_H
#define TF_DIALECT_CALL_H

#include "dialect.h"

template <int... index> struct tf_indices {
};
template <int count, int... index> struct tf_count_indices : tf_count_indices<count - 1, count - 1, index...> {
};
template <int... index> struct tf_count_indices<0, index...> : tf_indices<index...> {
};

template <class Value> static inline Value tf_value_at(const void *address)
{
    Value value;
    __builtin_memcpy(&value, address, sizeof value); /* NOLINT(bugprone-sizeof-expression): it may be a pointer */
    return value;
}

template <auto kernel> struct tf_entry;

template <class... Parameter, void (*kernel)(const tf_index *, Parameter...)> struct tf_entry<kernel> {
    template <int... index> static void call(const tf_index *group, const void *const *arguments, tf_indices<index...>)
    {
        kernel(group, tf_value_at<Parameter>(arguments[index])...);
    }

    static void run(const tf_index *group, const void *const *arguments)
    {
        TF_ENTER(group);
        call(group, arguments, tf_count_indices<sizeof...(Parameter)>{});
    }
};

#endif
