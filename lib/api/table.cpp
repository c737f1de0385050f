// C entry points for <trifid/table.h>.
#include <trifid/table.h>

#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "io/number_table.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_table {
    explicit trifid_table(NumberTable read) : table(std::move(read))
    {
        for (std::size_t k = 0; k < table.columns.size(); k++)
            columns.push_back(
                {table.names[k].c_str(), table.lines.size(), table.columns[k].data(), table.lines.data()});
    }
    NumberTable table;
    std::vector<trifid_column> columns;
};

trifid_status trifid_table_load(const char *path, trifid_table **table, trifid_error *error)
{
    return create(table, error, [&](Warnings &) {
        return std::make_unique<trifid_table>(read_number_table(&required(path, "path")));
    });
}

void trifid_table_destroy(trifid_table *table)
{
    destroy(table);
}

const trifid_column *trifid_table_column(const trifid_table *table, size_t index)
{
    return table != nullptr ? element_or_null(table->columns, index) : nullptr;
}
