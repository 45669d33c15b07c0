#import "Account.h"

// A subclass of the Rust class.
@interface SavingsAccount : Account
@end

@implementation SavingsAccount
- (void)withdraw:(long long)amount {
  if (amount > self.balance) {
    [NSException raise:NSRangeException format:@"%lld is more than the %lld saved", amount, self.balance];
  }
  [super withdraw:amount];
}
@end

// A class that Rust subclasses.
@interface Bank : NSObject
@end

@implementation Bank
- (long long)fee {
  return 1;
}

- (Account *)openSavingsWith:(long long)deposit {
  Account *account = [SavingsAccount new];
  account.balance = deposit - self.fee;
  return account;
}
@end
