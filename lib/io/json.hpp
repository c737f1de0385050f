// A JSON value that can be destroyed when memory has run out.
#pragma once

#include <nlohmann/json.hpp>

namespace trifid {

using Json = nlohmann::json;

/// Json's own destructor allocates, unless it is empty, and so could end the process. Build a tree in place.
class JsonTree {
public:
    explicit JsonTree(Json made) : root(std::move(made)) {}
    JsonTree(const JsonTree &) = delete;
    JsonTree &operator=(const JsonTree &) = delete;
    ~JsonTree() { empty(root, deepest); } // NOLINT(bugprone-exception-escape): its iterators are all valid

    Json root;

private:
    static constexpr int deepest = 16;

    static void empty(Json &json, int depth)
    {
        if (!json.is_structured() || depth == 0) return;
        for (Json &part : json) empty(part, depth - 1);
        json.clear();
    }
};

} // namespace trifid
