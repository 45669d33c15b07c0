/* Classes, objects, selectors, methods, ivars, properties and protocols.
 *
 * A function named "copy" returns memory for the caller to free(). A copied list ends with NULL, and is NULL itself when
 * empty; its `count` may be NULL. A NULL class, object, method, ivar, property or protocol is answered with zero.
 * Names ending in _np are GNUstep extensions. */
#ifndef OBJC_CORE_RUNTIME_H
#define OBJC_CORE_RUNTIME_H

#include "base.h"
#include "message.h"
#include "runtime-deprecated.h"
#include "slot.h"

/* ---- Finding classes ---- */

/* These two ask the _objc_lookup_class hook about an unknown name; objc_lookUpClass does not. */
OBJC_EXPORT Class objc_getClass(const char *name);
OBJC_EXPORT Class objc_getMetaClass(const char *name);
OBJC_EXPORT Class objc_lookUpClass(const char *name);
/* Aborts if there is no such class. */
OBJC_EXPORT Class objc_getRequiredClass(const char *name);
/* Stores up to `capacity` classes, and returns how many there are. */
OBJC_EXPORT int objc_getClassList(Class *buffer, int capacity);
OBJC_EXPORT Class *objc_copyClassList(unsigned int *count);
/* Makes objc_getClass find `cls` under a second name. */
OBJC_EXPORT BOOL class_registerAlias_np(Class cls, const char *alias);

/* The executables and libraries that define classes, by path. */
OBJC_EXPORT const char *class_getImageName(Class cls);
OBJC_EXPORT const char **objc_copyImageNames(unsigned int *count);
OBJC_EXPORT const char **objc_copyClassNamesForImage(const char *image, unsigned int *count);

#ifdef __BLOCKS__
#define OBJC_DYNAMIC_CLASSES ((const void *)-1)
/* Visits the classes of one image, until the block sets `*stop`. The image is a handle from dlopen, NULL for the
 * caller's own, or OBJC_DYNAMIC_CLASSES for those made at run time. Each of the three conditions may be NULL. */
OBJC_EXPORT void objc_enumerateClasses(const void *image, const char *namePrefix, Protocol *conformingTo,
                                       Class subclassing, void (^block)(Class cls, BOOL *stop));
#endif

/* ---- Hooks for bridges. Each setter stores the old hook first, for the new one to call. ---- */

/* Asked by every lookup about a name that the runtime does not know. */
typedef BOOL (*objc_hook_getClass)(const char *name, Class *cls);
OBJC_EXPORT void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *old);
/* Answers class_getImageName. */
typedef BOOL (*objc_hook_getImageName)(Class cls, const char **name);
OBJC_EXPORT void objc_setHook_getImageName(objc_hook_getImageName hook, objc_hook_getImageName *old);
/* Never asked, since every class here has a name. */
typedef const char *(*objc_hook_lazyClassNamer)(Class cls);
OBJC_EXPORT void objc_setHook_lazyClassNamer(objc_hook_lazyClassNamer hook, objc_hook_lazyClassNamer *old);
/* Told of the ELF header of each image with Objective-C in it: those so far, and each later one before its +load. */
typedef void (*objc_func_loadImage)(const void *header);
OBJC_EXPORT void objc_addLoadImageFunc(objc_func_loadImage function);
/* Functions to call, with the message's own arguments, in place of all forwarding. NULL restores the usual steps. */
OBJC_EXPORT void objc_setForwardHandler(void *handler, void *handlerForStructs);

/* ---- Making classes ---- */

/* Nil if the name is taken. A Nil superclass makes a root class. */
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char *name, size_t extraBytes);
/* Only between allocation and registration. */
OBJC_EXPORT BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2Alignment, const char *type);
OBJC_EXPORT void objc_registerClassPair(Class cls);
/* The class must have been made at run time, and have no instances or subclasses left. */
OBJC_EXPORT void objc_disposeClassPair(Class cls);
/* A registered sibling of an Objective-C class, with its ivars, methods, protocols and properties. */
OBJC_EXPORT Class objc_duplicateClass(Class original, const char *name, size_t extraBytes);
/* Puts the classes of blocks under a Foundation's root. Only the first call does, and returns YES. */
OBJC_EXPORT BOOL objc_create_block_classes_as_subclasses_of(Class superclass);

/* ---- Classes ---- */

/* "nil" for Nil. */
OBJC_EXPORT const char *class_getName(Class cls);
OBJC_EXPORT BOOL class_isMetaClass(Class cls);
OBJC_EXPORT Class class_getSuperclass(Class cls);
/* Returns the old superclass. No ivar moves, so the new one must fit in its place. */
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass);
OBJC_EXPORT size_t class_getInstanceSize(Class cls);
OBJC_EXPORT int class_getVersion(Class cls);
OBJC_EXPORT void class_setVersion(Class cls, int version);
/* Sends +initialize to the object's class, unless that has been done. */
OBJC_EXPORT void objc_send_initialize(id object);

/* ---- Objects ---- */

OBJC_EXPORT id class_createInstance(Class cls, size_t extraBytes) OBJC_RETURNS_RETAINED;
OBJC_EXPORT id object_copy(id object, size_t extraBytes) OBJC_RETURNS_RETAINED;
/* Destroys the ivars, associations and weak references, frees the memory and returns nil. */
OBJC_EXPORT id object_dispose(id object);
/* An instance in the caller's own memory, which is zeroed and aligned; nil if the class has Rust fields. The runtime
 * keeps no count for it, and a weak reference to it reads as nil. */
OBJC_EXPORT id objc_constructInstance(Class cls, void *bytes) OBJC_ARC_UNAVAILABLE;
/* Destroys the ivars, associations and weak references, and returns the memory without freeing it. */
OBJC_EXPORT void *objc_destructInstance(id object) OBJC_ARC_UNAVAILABLE;
/* A new object that keeps this one, and inherits its own methods and its associations. */
OBJC_EXPORT id object_clone_np(id object) OBJC_RETURNS_RETAINED;
OBJC_EXPORT id object_getPrototype_np(id object);
/* The extra bytes that follow the ivars. */
OBJC_EXPORT void *object_getIndexedIvars(id object);
OBJC_EXPORT Class object_getClass(id object);
/* Returns the old class. Zeroed memory, or any on the stack, becomes an object as in objc_constructInstance, and for
 * that the result is Nil. */
OBJC_EXPORT Class object_setClass(id object, Class cls);
OBJC_EXPORT const char *object_getClassName(id object);
OBJC_EXPORT BOOL object_isClass(id object);

/* A pointer with any of these bits set is a small object: its tag names its class, and its other bits are its value. */
#define OBJC_SMALL_OBJECT_MASK 7
#define OBJC_SMALL_OBJECT_SHIFT 3
/* NO if the program has already claimed the tag. Tag 4 is the one clang gives short string literals. */
OBJC_EXPORT BOOL objc_registerSmallObjectClass_np(Class cls, uintptr_t tag);

/* ---- Selectors ---- */

OBJC_EXPORT SEL sel_registerName(const char *name);
OBJC_EXPORT SEL sel_getUid(const char *name);
/* "<null selector>" for NULL. */
OBJC_EXPORT const char *sel_getName(SEL selector);
OBJC_EXPORT BOOL sel_isEqual(SEL first, SEL second);
OBJC_EXPORT BOOL sel_isMapped(SEL selector);

/* A selector may carry a method's type encoding. Sends go by the name alone. */
OBJC_EXPORT SEL sel_registerTypedName_np(const char *name, const char *types);
OBJC_EXPORT const char *sel_getType_np(SEL selector);
/* These two store up to `capacity` entries, and return how many there are. */
OBJC_EXPORT unsigned sel_copyTypes_np(const char *name, const char **types, unsigned capacity);
OBJC_EXPORT unsigned sel_copyTypedSelectors_np(const char *name, SEL *selectors, unsigned capacity);

/* ---- Methods ---- */

struct objc_method_description {
  SEL name;
  const char *types;
};

/* These search superclasses too. */
OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL selector);
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL selector);
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL selector);
/* What a send would call: for an unknown selector, a function that forwards. */
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL selector);
OBJC_EXPORT IMP class_getMethodImplementation_stret(Class cls, SEL selector);

/* These concern the class's own methods. Pass the metaclass for class methods. */
OBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count);
OBJC_EXPORT BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char *types);
/* Returns the old function, or adds the method and returns NULL. */
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char *types);
/* The same, for one object alone. */
OBJC_EXPORT BOOL object_addMethod_np(id object, SEL selector, IMP imp, const char *types);
OBJC_EXPORT IMP object_replaceMethod_np(id object, SEL selector, IMP imp, const char *types);

/* Both give a selector that carries the types. */
OBJC_EXPORT SEL method_getName(Method method);
OBJC_EXPORT SEL method_getTypedSelector_np(Method method);
OBJC_EXPORT struct objc_method_description *method_getDescription(Method method);
OBJC_EXPORT IMP method_getImplementation(Method method);
/* Returns the old function. */
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);
OBJC_EXPORT void method_exchangeImplementations(Method first, Method second);

/* Argument 0 is self and argument 1 is _cmd. A buffer is filled as strncpy would fill it. */
OBJC_EXPORT const char *method_getTypeEncoding(Method method);
OBJC_EXPORT unsigned int method_getNumberOfArguments(Method method);
OBJC_EXPORT char *method_copyReturnType(Method method);
OBJC_EXPORT char *method_copyArgumentType(Method method, unsigned int index);
OBJC_EXPORT void method_getReturnType(Method method, char *buffer, size_t size);
OBJC_EXPORT void method_getArgumentType(Method method, unsigned int index, char *buffer, size_t size);

/* A copy of the block as a method's function. The block takes self and the arguments, but no _cmd. */
OBJC_EXPORT IMP imp_implementationWithBlock(id block);
OBJC_EXPORT id imp_getBlock(IMP imp);
OBJC_EXPORT BOOL imp_removeBlock(IMP imp);
/* The type encoding of the method that the block would make. */
OBJC_EXPORT char *block_copyIMPTypeEncoding_np(id block);

/* ---- Instance variables ---- */

/* These two search superclasses too. */
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char *name);
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char *name);
OBJC_EXPORT Ivar *class_copyIvarList(Class cls, unsigned int *count);

OBJC_EXPORT const char *ivar_getName(Ivar ivar);
OBJC_EXPORT const char *ivar_getTypeEncoding(Ivar ivar);
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);

/* These respect a strong or weak ivar. One of unknown ownership is unretained, except in the "StrongDefault" forms. */
OBJC_EXPORT id object_getIvar(id object, Ivar ivar);
OBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);
OBJC_EXPORT void object_setIvarWithStrongDefault(id object, Ivar ivar, id value);
OBJC_EXPORT Ivar object_getInstanceVariable(id object, const char *name, void **value);
OBJC_EXPORT Ivar object_setInstanceVariable(id object, const char *name, void *value);
OBJC_EXPORT Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name, void *value);

/* Which of the class's own words hold strong, or weak, references: each byte is a count to skip and a count to take.
 * NULL if there are none. A layout can be set before registration; it is only kept, and changes no ivar. */
OBJC_EXPORT const uint8_t *class_getIvarLayout(Class cls);
OBJC_EXPORT const uint8_t *class_getWeakIvarLayout(Class cls);
OBJC_EXPORT void class_setIvarLayout(Class cls, const uint8_t *layout);
OBJC_EXPORT void class_setWeakIvarLayout(Class cls, const uint8_t *layout);

/* ---- Properties ---- */

typedef struct {
  const char *name;
  const char *value;
} objc_property_attribute_t;

/* Searches superclasses too. Pass the metaclass for class properties. */
OBJC_EXPORT objc_property_t class_getProperty(Class cls, const char *name);
OBJC_EXPORT objc_property_t *class_copyPropertyList(Class cls, unsigned int *count);
/* These two only describe a property: they make no accessor or ivar. */
OBJC_EXPORT BOOL class_addProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                                   unsigned int count);
OBJC_EXPORT void class_replaceProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                                       unsigned int count);

OBJC_EXPORT const char *property_getName(objc_property_t property);
OBJC_EXPORT const char *property_getAttributes(objc_property_t property);
OBJC_EXPORT objc_property_attribute_t *property_copyAttributeList(objc_property_t property, unsigned int *count);
/* "" for a flag that is set, and NULL for an attribute that is absent. */
OBJC_EXPORT char *property_copyAttributeValue(objc_property_t property, const char *attribute);

/* ---- Protocols ---- */

OBJC_EXPORT Protocol *objc_getProtocol(const char *name);
OBJC_EXPORT Protocol *__unsafe_unretained *objc_copyProtocolList(unsigned int *count);

/* Searches superclasses too. */
OBJC_EXPORT BOOL class_conformsToProtocol(Class cls, Protocol *protocol);
OBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol *protocol);
OBJC_EXPORT Protocol *__unsafe_unretained *class_copyProtocolList(Class cls, unsigned int *count);

OBJC_EXPORT const char *protocol_getName(Protocol *protocol);
OBJC_EXPORT BOOL protocol_isEqual(Protocol *first, Protocol *second);
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other);
OBJC_EXPORT Protocol *__unsafe_unretained *protocol_copyProtocolList(Protocol *protocol, unsigned int *count);

/* A protocol has four lists of methods and four of properties: `required` and `instance` choose one. */
OBJC_EXPORT struct objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL selector,
                                                                         BOOL required, BOOL instance);
OBJC_EXPORT struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *protocol, BOOL required,
                                                                               BOOL instance, unsigned int *count);
/* The extended encoding, which spells out class names and block signatures. */
OBJC_EXPORT const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL selector, BOOL required, BOOL instance);
OBJC_EXPORT objc_property_t protocol_getProperty(Protocol *protocol, const char *name, BOOL required, BOOL instance);
OBJC_EXPORT objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count);
OBJC_EXPORT objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count, BOOL required,
                                                        BOOL instance);

/* A new protocol takes additions until it is registered. */
OBJC_EXPORT Protocol *objc_allocateProtocol(const char *name);
OBJC_EXPORT void protocol_addProtocol(Protocol *protocol, Protocol *adopted);
OBJC_EXPORT void protocol_addMethodDescription(Protocol *protocol, SEL selector, const char *types, BOOL required,
                                               BOOL instance);
OBJC_EXPORT void protocol_addProperty(Protocol *protocol, const char *name, const objc_property_attribute_t *attributes,
                                      unsigned int count, BOOL required, BOOL instance);
OBJC_EXPORT void objc_registerProtocol(Protocol *protocol);

/* ---- Associated objects ---- */

typedef uintptr_t objc_AssociationPolicy;
enum {
  OBJC_ASSOCIATION_ASSIGN = 0,
  OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
  OBJC_ASSOCIATION_COPY_NONATOMIC = 3,
  OBJC_ASSOCIATION_RETAIN = 0x301,
  OBJC_ASSOCIATION_COPY = 0x303
};

/* Keys are compared by address. A nil value removes the entry. */
OBJC_EXPORT void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy);
OBJC_EXPORT id objc_getAssociatedObject(id object, const void *key);
OBJC_EXPORT void objc_removeAssociatedObjects(id object);

/* ---- Fast enumeration ---- */

/* A for-in loop calls this when its collection changes. It runs the handler, or aborts if there is none. */
OBJC_EXPORT void objc_enumerationMutation(id collection);
OBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id collection));

/* Always returns 1: a handler goes by the class of the thrown object, whatever type it was thrown as. */
OBJC_EXPORT int objc_set_apple_compatible_objcxx_exceptions(int compatible);

/* ---- The characters of a type encoding ---- */

#define _C_VOID 'v'
#define _C_BOOL 'B'
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_INT128 't'
#define _C_UINT128 'T'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_LNG_DBL 'D'
#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_CHARPTR '*'
#define _C_ATOM '%'
#define _C_PTR '^'
#define _C_UNDEF '?'
#define _C_BFLD 'b'
#define _C_COMPLEX 'j'
#define _C_ATOMIC 'A'
#define _C_VECTOR '!'
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_UNION_B '('
#define _C_UNION_E ')'
#define _C_CONST 'r'
#define _C_IN 'n'
#define _C_INOUT 'N'
#define _C_OUT 'o'
#define _C_BYCOPY 'O'
#define _C_BYREF 'R'
#define _C_ONEWAY 'V'

#endif
