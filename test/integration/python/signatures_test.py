"""Reading parameters from source. A wrong type would pass a wrong value, so doubt leaves none."""

import unittest

from reprise._signatures import Source


def read(text, options=""):
    parameters = Source(text, options).parameters_of("k")
    return parameters and [(each.name, each.dtype, each.is_pointer) for each in parameters]


class Signatures(unittest.TestCase):
    def test_qualifiers_attributes_and_comments_do_not_matter(self):
        text = """// void k(double old)
        extern "C" __global__ void __launch_bounds__(256, (2)) k(
            const float *__restrict__ in /* x, y */, unsigned long long n, int table[]) {}"""
        self.assertEqual(
            read(text), [("in", "f4", True), ("n", "u8", False), ("table", "i4", True)]
        )

    def test_macros_typedefs_and_options_give_types(self):
        text = "#define A B\ntypedef A* P; using C = short; kernel void k(P p, C c) {}"
        self.assertEqual(read(text, "-O2 -D B=double"), [("p", "f8", True), ("c", "i2", False)])

    def test_a_type_with_two_meanings_is_open(self):
        text = "#if X\ntypedef float T;\n#else\ntypedef double T;\n#endif\nvoid k(T t, T* p) {}"
        self.assertEqual(read(text), [("t", None, False), ("p", None, True)])
        self.assertEqual(read("#define T T T\nvoid k(T t) {}"), [("t", None, False)])

    def test_a_type_that_may_have_a_meaning_out_of_sight_is_open(self):
        default, either = "#ifndef T\n#define T float\n#endif\n", "#if X\ntypedef float T;\n#else\n"
        self.assertEqual(read(default + "void k(T t) {}"), [("t", "f4", False)])
        for text, options in [
            ('#include "types.h"\n' + default, ""),
            (default, "-include types.h"),
            (default, "--define-macro=T=int"),
            ("", '"-DT=unsigned char"'),
            ("#ifdef WIDE\n#define float double\n#endif\ntypedef float T;", ""),
            (either + "typedef struct { int n; } T;\n#endif\n", ""),
            (either + "typedef int T, U;\n#endif\n", ""),
            ("typedef float T __attribute__((ext_vector_type(4)));", ""),
        ]:
            self.assertEqual(read(text + "void k(T t) {}", options), [("t", None, False)], text)

    def test_sizes_defaults_and_quotes_do_not_hide_a_parameter(self):
        text = """typedef void (*F)(int, float); char quote = '"'; /* "
        void k(double old) */ KERNEL k(int table[N], float x = ONE) {}"""
        self.assertEqual(read(text), [("table", "i4", True), ("x", "f4", False)])

    def test_a_list_that_the_preprocessor_shapes_is_unknown(self):
        for text in [
            "void k(ARGUMENTS) {}",
            "#define MORE int a, int\nvoid k(MORE b) {}",
            "void k(int a\n#if X\n, int b\n#endif\n) {}",
            "#if X\nvoid k(int a) {}\n#else\nvoid k(float a) {}\n#endif",
            "#if X\nvoid k(int a) {}\n#else\nKERNEL k(float a) {}\n#endif",
            "#if X\nvoid k(int a) {}\n#else\nvoid k(TYPE(a)) {}\n#endif",
        ]:
            self.assertIsNone(read(text), text)

    def test_only_a_pointer_to_const_takes_a_read_only_array(self):
        text = "typedef int* P; void k(const int* a, int* const b, __constant int* c, const P d);"
        parameters = Source(text, "").parameters_of("k")
        self.assertEqual([each.is_const for each in parameters], [True, False, True, False])
