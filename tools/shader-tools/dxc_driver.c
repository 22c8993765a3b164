/* A Windows program around dxcompiler.dll, with as much of three tools as the tests need:
 *
 *   dxc ARGS... SOURCE [-Fo OUT]     dxc -dumpbin CONTAINER
 *   dxv CONTAINER [-o SIGNED]        dxa TEXT -o CONTAINER
 *
 * MinGW has no dxcapi.h, so each method is called by its place in its interface. */
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* MinGW's start-up code wants GCC's stack probe, for a frame that is empty in this program. */
__asm__(".globl ___chkstk_ms\n___chkstk_ms: ret");

typedef struct object {
  void **methods;
} object;

typedef struct buffer {
  const void *bytes;
  size_t size;
  UINT32 encoding;
} buffer;

/* Every argument and result here fits a register, so one type serves for all methods. */
#define CALL(self, method, ...)                                                                    \
  ((void *(*)(object *, ...))(self)->methods[method])(self, ##__VA_ARGS__)
enum { BLOB_BYTES = 3, BLOB_SIZE = 4 };
enum { RESULT_STATUS = 3, RESULT_OUTPUT = 4, RESULT_MESSAGES = 5 };
enum { UTILS_CREATE_BLOB = 6, UTILS_INCLUDE_HANDLER = 9 };
enum {
  COMPILER_COMPILE = 3,
  COMPILER_DISASSEMBLE = 4,
  VALIDATOR_VALIDATE = 3,
  ASSEMBLER_ASSEMBLE = 3
};
enum { SIGN_IN_PLACE = 1 };
/* Not 1, which is what Wine gives when it fails to start us. */
enum { FAILED = 5 };

/* A class, then its interface. */
static const GUID utils_ids[] = {
    {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}},
    {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}}};
static const GUID compiler_ids[] = {
    {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}},
    {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}}};
static const GUID validator_ids[] = {
    {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}},
    {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}}};
static const GUID assembler_ids[] = {
    {0xd728db68, 0xf903, 0x4f80, {0x94, 0xcd, 0xdc, 0xcf, 0x76, 0xec, 0x71, 0x51}},
    {0x091f7a26, 0x1c1f, 0x4948, {0x90, 0x4b, 0xe6, 0xe3, 0xa8, 0xa7, 0x71, 0xd5}}};
static const GUID result_id = {
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static _Noreturn void fail(const char *problem, const wchar_t *subject) {
  fprintf(stderr, "error: %s %ls\n", problem, subject);
  exit(FAILED);
}

static object *create(const GUID ids[2]) {
  HMODULE library = LoadLibraryW(L"dxcompiler.dll");
  void *factory = library ? (void *)GetProcAddress(library, "DxcCreateInstance") : NULL;
  object *instance = NULL;
  if (!factory ||
      ((HRESULT (*)(const GUID *, const GUID *, object **))factory)(ids, ids + 1, &instance) < 0)
    fail("cannot use", L"dxcompiler.dll");
  return instance;
}

static buffer read_file(const wchar_t *path) {
  FILE *file = _wfopen(path, L"rb");
  if (!file)
    fail("cannot read", path);
  size_t size = (size_t)_filelength(_fileno(file));
  void *bytes = malloc(size + 1);
  buffer contents = {bytes, fread(bytes, 1, size, file), 0};
  fclose(file);
  return contents;
}

static void write_blob(object *blob, FILE *file, bool is_text) {
  const char *bytes = blob ? CALL(blob, BLOB_BYTES) : "";
  size_t size = blob ? (size_t)CALL(blob, BLOB_SIZE) : 0;
  _setmode(_fileno(file), _O_BINARY);
  fwrite(bytes, 1, is_text ? strnlen(bytes, size) : size, file);
}

static void save(object *blob, const wchar_t *path) {
  FILE *file = _wfopen(path, L"wb");
  if (file)
    write_blob(blob, file, false);
  if (!file || fclose(file) != 0)
    fail("cannot write", path);
}

/* Prints an operation's messages, and exits if it failed. */
static object *output_of(object *result) {
  HRESULT status = E_FAIL;
  object *messages = NULL;
  object *output = NULL;
  if (!result)
    fail("DXC refuses", L"this input");
  CALL(result, RESULT_STATUS, &status);
  CALL(result, RESULT_MESSAGES, &messages);
  write_blob(messages, stderr, true);
  if (status < 0)
    exit(FAILED);
  CALL(result, RESULT_OUTPUT, &output);
  return output;
}

static void disassemble(buffer container) {
  object *result = NULL;
  object *compiler = create(compiler_ids);
  CALL(compiler, COMPILER_DISASSEMBLE, &container, &result_id, &result);
  write_blob(output_of(result), stdout, true);
}

static object *compile(buffer source, wchar_t **arguments, int count) {
  object *includes = NULL;
  object *result = NULL;
  object *utils = create(utils_ids);
  object *compiler = create(compiler_ids);
  CALL(utils, UTILS_INCLUDE_HANDLER, &includes);
  CALL(compiler, COMPILER_COMPILE, &source, arguments, count, includes, &result_id, &result);
  return output_of(result);
}

static object *validate_or_assemble(buffer contents, bool validates) {
  object *blob = NULL;
  object *result = NULL;
  object *utils = create(utils_ids);
  object *tool = create(validates ? validator_ids : assembler_ids);
  CALL(utils, UTILS_CREATE_BLOB, contents.bytes, (UINT32)contents.size, validates ? 0 : CP_UTF8,
       &blob);
  if (validates)
    CALL(tool, VALIDATOR_VALIDATE, blob, SIGN_IN_PLACE, &result);
  else
    CALL(tool, ASSEMBLER_ASSEMBLE, blob, &result);
  object *output = output_of(result);
  return validates ? blob : output;
}

/* Drive Z is the Unix root, and DXC would take a leading slash for an option. */
static wchar_t *on_drive(const wchar_t *path) {
  return wcscat(wcscpy(calloc(wcslen(path) + 3, sizeof *path), *path == '/' ? L"Z:" : L""), path);
}

static bool is_file(const wchar_t *path) {
  return !(GetFileAttributesW(path) & FILE_ATTRIBUTE_DIRECTORY);
}

int wmain(int count, wchar_t **arguments) {
  const wchar_t *input = NULL;
  const wchar_t *output = NULL;
  bool dump = false;
  for (int i = 2; i < count; i++) {
    bool names_output =
        !wcscmp(arguments[i], L"-o") || !wcscmp(arguments[i] + (*arguments[i] != 0), L"Fo");
    if (names_output && i + 1 < count)
      output = on_drive(arguments[++i]);
    else if (!wcsncmp(arguments[i], L"-Fo", 3))
      output = on_drive(arguments[i] + 3);
    else if (is_file(on_drive(arguments[i])))
      input = arguments[i] = on_drive(arguments[i]);
    dump |= !wcscmp(arguments[i], L"-dumpbin");
  }
  if (!input)
    fail("there is no input file for", arguments[1]);

  buffer contents = read_file(input);
  bool compiles = !wcscmp(arguments[1], L"dxc");
  object *made = NULL;
  if (!compiles)
    made = validate_or_assemble(contents, !wcscmp(arguments[1], L"dxv"));
  else if (!dump)
    made = compile(contents, arguments + 2, count - 2);
  if (made && output)
    save(made, output);
  else if (compiles)
    disassemble(made ? (buffer){CALL(made, BLOB_BYTES), (size_t)CALL(made, BLOB_SIZE), 0}
                     : contents);
  return 0;
}
