/* How a kernel that was compiled for the check device talks to it. Both sides read this. */
#ifndef TF_DIALECT_INSPECTOR_H
#define TF_DIALECT_INSPECTOR_H

struct tf_place {
    const char *file;
    int line;
};

/* A buffer: the number of an argument or of a block of group memory, and where in it index 0 lies. */
struct tf_region {
    int number;
    long long offset;
};

enum tf_contents { TF_HOLDS_OTHER, TF_HOLDS_FLOATS, TF_HOLDS_DOUBLES, TF_HOLDS_LONG };

/* One element. The kernel works on the copy at `value`. */
struct tf_access {
    int region;
    long long index;
    int bytes;
    tf_contents contents;
    tf_place place;
    void *value, *before;
};

/* Each call that returns false has found a fault, and the kernel then calls `abandon`, which does not return. */
class tf_inspector {
public:
    virtual bool read(const tf_access &access) = 0;
    virtual bool write(const tf_access &access) = 0;
    /* For an element that the kernel may read or write: fills `value` and `before`. Then `settle` compares them. */
    virtual bool lend(const tf_access &access) = 0;
    virtual bool settle(const tf_access &access) = 0;
    virtual bool share(const char *name, long long bytes, tf_place place, tf_region *region) = 0;
    virtual bool barrier(tf_place place) = 0;
    /* These two are for a TF_ITEMS loop. */
    virtual bool enter(tf_place place) = 0;
    virtual void leave_early(tf_place place) = 0;
    virtual void abandon() = 0;

    int thread = 0, threads = 0;
    int item = 0;  /* the thread's number, outside TF_ITEMS */
    int loops = 0; /* how often the thread has entered or left TF_ITEMS since a barrier, so odd inside one */

protected:
    ~tf_inspector() = default;
};

/* What a kernel's first parameter points to. */
struct tf_inspection {
    long long group[3];
    tf_inspector *inspector;
};

#endif
