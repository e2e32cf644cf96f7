// Finds what a shared library defines from the bytes of its file, since loading it runs its code.
#include "compiler/lower/native/draft.h"

#include <elf.h>

static bool read_at(LibraryImage image, uint64_t offset, void *value, size_t size) {
    bool is_within = offset <= image.size && size <= image.size - offset;
    if (is_within) {
        memcpy(value, image.bytes + offset, size);
    }
    return is_within;
}

static bool read_section(LibraryImage image, uint32_t index, Elf64_Shdr *section) {
    Elf64_Ehdr header;
    return read_at(image, 0, &header, sizeof header) && index < header.e_shnum &&
           read_at(image, header.e_shoff + index * sizeof *section, section, sizeof *section);
}

bool exports_are_readable(LibraryImage image) {
    Elf64_Ehdr header;
    return read_at(image, 0, &header, sizeof header) &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_type == ET_DYN;
}

static bool find_symbol(LibraryImage image, const char *name, Elf64_Sym *symbol) {
    Elf64_Shdr table = {0};
    Elf64_Shdr names;
    for (uint32_t i = 0; table.sh_type != SHT_DYNSYM; i++) {
        if (!read_section(image, i, &table)) {
            return false;
        }
    }
    if (!read_section(image, table.sh_link, &names)) {
        return false;
    }
    for (uint64_t at = 0;
         at < table.sh_size && read_at(image, table.sh_offset + at, symbol, sizeof *symbol);
         at += sizeof *symbol) {
        uint64_t offset = names.sh_offset + symbol->st_name;
        if (symbol->st_shndx != SHN_UNDEF && offset < image.size &&
            strcmp(image.bytes + offset, name) == 0) {
            return true;
        }
    }
    return false;
}

const void *exports_find(Compiler *c, LibraryImage image, const char *name) {
    Elf64_Sym symbol;
    if (!find_symbol(image, name, &symbol)) {
        return NULL;
    }
    size_t *word = ARENA_NEW(c->arena, size_t);
    Elf64_Shdr section;
    if (read_section(image, symbol.st_shndx, &section) && section.sh_type != SHT_NOBITS) {
        read_at(image, section.sh_offset + (symbol.st_value - section.sh_addr), word, sizeof *word);
    }
    return word;
}
