// Compiled frames and blocks for main.rs, which loads this as a plug-in. It is built without ARC.
#import <objc/NSObject.h>

typedef void (^Body)(void);
typedef void (^Note)(int event);

enum { CLEANED_UP = 1, FINALLY, CAUGHT_OBJECT, CAUGHT_ANYTHING };

static void clean_up(Note *note) { (*note)(CLEANED_UP); }

// Passes on whatever `body` throws.
void guard(Body body, Note note) {
  __attribute__((cleanup(clean_up), unused)) Note cleanup = note;
  @try {
    @try {
      body();
    } @catch (id object) {
      note(CAUGHT_OBJECT);
      @throw;
    } @finally {
      note(FINALLY);
    }
  } @catch (...) {
    note(CAUGHT_ANYTHING);
    @throw;
  }
}

void swallow(Body body, Note note) {
  @try {
    body();
  } @catch (...) {
    note(CAUGHT_ANYTHING);
  }
}

@interface NSObject (Keeper)
- (void)keep:(id (^)(id, int))block;
@end

// The block is on this frame's stack, and so is its variable.
void give_block(id keeper, id captured) {
  __block int total = 0;
  [keeper keep:^id(id other, int amount) {
    total += amount;
    if (total < 0) @throw captured;
    return total > 10 ? captured : other;
  }];
}

void give_wrong_block(id keeper, id captured) {
  [keeper keep:(id (^)(id, int)) ^id(id other, double amount) { return captured; }];
}
