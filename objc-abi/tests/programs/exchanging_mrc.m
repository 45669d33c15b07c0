// Exchanges on several threads never lose a function.
#include <pthread.h>

#import <Foundation/Foundation.h>

#include "support.h"

@interface Coin : NSObject
@end

@implementation Coin
+ (char)heads {
  return 'h';
}
+ (char)tails {
  return 't';
}
@end

static void *flip(void *unused) {
  Method heads = class_getClassMethod(Coin.class, @selector(heads));
  Method tails = class_getClassMethod(Coin.class, @selector(tails));
  for (int round = 0; round < 5001; round++) method_exchangeImplementations(heads, tails);
  return unused;
}

int main(void) {
  pthread_t threads[3];
  for (int index = 0; index < 3; index++) pthread_create(&threads[index], NULL, flip, NULL);
  for (int index = 0; index < 3; index++) pthread_join(threads[index], NULL);
  assert([Coin heads] == 't' && [Coin tails] == 'h');
}
