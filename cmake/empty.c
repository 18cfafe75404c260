/* For the toolchains that need a C source in the library. C forbids a file with no declaration. */
typedef int superpix_empty;
