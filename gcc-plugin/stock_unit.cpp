#include "gcc-plugin/stock_unit.h"

namespace profctl {

static unsigned first_uid;

void expect_stock_unit() {
    first_uid = allocate_decl_uid();
}

static bool is_stock(const symtab_node *node) {
    return first_uid && DECL_UID(node->decl) > first_uid && node->definition;
}

static tree field(tree constructor, unsigned index) {
    return CONSTRUCTOR_ELT(constructor, index)->value;
}

static uint32_t number(tree constructor, unsigned index) {
    return TREE_INT_CST_LOW(field(constructor, index));
}

static tree pointee(tree address) {
    STRIP_NOPS(address);
    return TREE_OPERAND(address, 0);
}

// Its gcov_fn_info is {key, ident, line checksum, CFG checksum, {{count, values}...}}.
static StockUnit::Function read_function(tree info) {
    StockUnit::Function function = {{number(info, 1), number(info, 2), number(info, 3)}, {}};
    tree arrays = field(info, 4);
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(arrays); i++) {
        tree array = field(arrays, i);
        uint32_t count = number(array, 0);
        function.counters.push_back({count ? pointee(field(array, 1)) : NULL_TREE, count});
    }
    return function;
}

// Its gcov_info is {version, next, stamp, [checksum], path, mergers, count, functions}.
static StockUnit read_unit(tree info) {
    StockUnit unit;
    unit.version = number(info, 0);
    unit.stamp = number(info, 2);
    unsigned next = 3;
    if (gcov_info_has_checksum)
        unit.checksum = number(info, next++);
    unit.gcda_path = TREE_STRING_POINTER(pointee(field(info, next)));
    tree mergers = field(info, next + 1);
    for (unsigned kind = 0; kind < CONSTRUCTOR_NELTS(mergers); kind++)
        if (!integer_zerop(field(mergers, kind)))
            unit.kinds |= 1U << kind;
    tree functions = DECL_INITIAL(pointee(field(info, next + 3)));
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(functions); i++)
        unit.functions.push_back(read_function(DECL_INITIAL(pointee(field(functions, i)))));
    return unit;
}

StockUnit read_stock_unit() {
    varpool_node *node;
    FOR_EACH_VARIABLE (node) {
        tree type_name = TYPE_IDENTIFIER(TREE_TYPE(node->decl));
        if (is_stock(node) && type_name && id_equal(type_name, "__gcov_info"))
            return read_unit(DECL_INITIAL(node->decl));
    }
    return {};
}

void remove_stock_unit() {
    std::vector<symtab_node *> stock;
    symtab_node *node;
    FOR_EACH_SYMBOL(node)
    if (is_stock(node))
        stock.push_back(node);
    for (symtab_node *each : stock)
        each->remove();
}

} // namespace profctl
