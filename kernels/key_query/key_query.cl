/* The program that queries, filters, repacks and makes arrays of keys. It reads their fields straight from memory, so
 * one build serves every key width. */
#include "key_query/reduce.h"
#include "key_query/repack.h"
#include "key_query/select.h"
#include "key_query/soup.h"
